export { NewProject as default } from '../../../../features/projects/add-project.tsx';
