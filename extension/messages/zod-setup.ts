import { z } from 'zod';

// An extension may not compile code at run time. This must come before any schema is made.
z.config({ jitless: true });
