/** What Telegram's own script would do. It hands over `initData` and its theme in the address's fragment. */

const WEB_CLIENT = 'https://web.telegram.org';

type Bridge = { TelegramWebviewProxy?: { postEvent(type: string, json: string): void } };

function tell(eventType: string, eventData: object = {}): void {
  const bridge = (window as Bridge).TelegramWebviewProxy;
  if (bridge) bridge.postEvent(eventType, JSON.stringify(eventData));
  else if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), WEB_CLIENT);
}

/** Telegram's theme need not be the phone's. */
function followTheme(json: string): void {
  const channels = /"bg_color": ?"#(\w\w)(\w\w)(\w\w)"/.exec(json)?.slice(1);
  if (!channels) return;
  const lightness = channels.reduce((sum, hex) => sum + Number.parseInt(hex, 16), 0) / (3 * 255);
  document.documentElement.classList.add(lightness < 0.5 ? 'scheme-dark' : 'scheme-light');
}

/** Returns the `initData`, which is empty outside Telegram. */
export function greetTelegram(): string {
  const given = new URLSearchParams(location.hash.slice(1));
  followTheme(given.get('tgWebAppThemeParams') ?? '');
  tell('web_app_ready');
  tell('web_app_expand');
  return given.get('tgWebAppData') ?? '';
}
