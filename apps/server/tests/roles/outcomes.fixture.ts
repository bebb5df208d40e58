/** What each of these gets: an administrator, an operator, a viewer, another project's member, and nobody. */
export const ANYONE = ['yes', 'yes', 'yes', 'yes', 'yes'];
export const SIGNED_IN = ['yes', 'yes', 'yes', 'yes', 401];
export const VIEWERS = ['yes', 'yes', 'yes', 404, 401];
export const OPERATORS = ['yes', 'yes', 403, 404, 401];
export const ADMINISTRATORS = ['yes', 403, 403, 404, 401];
/** Another project's member is told, item by item, that there is no such thing. */
export const OPERATORS_OF_EACH = ['yes', 'yes', 403, 'unknown', 401];
export const NO_MEMBER = [403, 403, 403, 403, 401];
