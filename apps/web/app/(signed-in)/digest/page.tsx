export { DigestList as default } from '../../../features/overview/digest-pages.tsx';
