export { OneDigest as default } from '../../../../features/overview/digest-pages.tsx';
