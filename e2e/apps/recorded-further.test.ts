import * as apps from '../recordings/further/index.ts';
import { testJobs } from '../recordings/replay.ts';

testJobs(apps);
