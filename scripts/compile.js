/** `npm run compile`, or one part of it: `npm run compile -- node`. */
import { prepare } from './prepare.js';

/** @type {import('./prepare.js').Part[]} */
const PARTS = ['client', 'node', 'web'];

try {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !PARTS.some((part) => part === name));
  if (unknown) throw new Error(`There is no part named ${unknown}. Choose from: ${PARTS.join(', ')}.`);
  await prepare(PARTS.filter((part) => asked.length === 0 || asked.includes(part)));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
