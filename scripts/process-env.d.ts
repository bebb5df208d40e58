/** Next declares NODE_ENV as present in every environment, which would force it into those that we build for children. */
declare namespace NodeJS {
  interface ProcessEnv {
    readonly NODE_ENV?: 'development' | 'production' | 'test';
  }
}
