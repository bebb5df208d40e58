export { MiniApp as default } from '../../features/mini-app/mini-app.tsx';
