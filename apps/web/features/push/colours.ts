/** `--color-surface` of styles.css, for what a browser draws around the page. */
export const SURFACE = { light: '#ffffff', dark: '#131417' };
