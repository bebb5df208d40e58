export { Board as default } from '../../../../features/board/board.tsx';
