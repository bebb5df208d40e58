/** An endpoint is an address that a user supplied, so Steward posts only to the services that browsers use. */
const BROWSERS_OWN = [
  /^fcm\.googleapis\.com$/, // Chrome, and most browsers that are built on it
  /^jmt17\.google\.com$/, // Chromium
  /\.push\.services\.mozilla\.com$/,
  /\.push\.apple\.com$/,
  /\.notify\.windows\.com$/,
];

/** Each of `others` is a host name, which means HTTPS, or a whole origin. */
export function isPushService(endpoint: string, others: string[]): boolean {
  const url = URL.parse(endpoint);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return false;
  if (others.some((other) => URL.parse(other.includes('://') ? other : `https://${other}`)?.origin === url.origin)) {
    return true;
  }
  return url.protocol === 'https:' && BROWSERS_OWN.some((pattern) => pattern.test(url.host));
}
