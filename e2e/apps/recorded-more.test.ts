import * as apps from '../recordings/more/index.ts';
import { testJobs } from '../recordings/replay.ts';

testJobs(apps);
