'use client';

export { Crashed as default } from '../features/shell/dead-end.tsx';
