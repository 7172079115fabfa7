// The threshold under the pointer, for pictures that the dashboard mounts apart from the slider.

const followers = new Map();
let latest;

export function announce(key, threshold, review) {
  latest = { key, threshold, review };
  for (const [element, follower] of followers) {
    if (!element.isConnected) followers.delete(element);
    else if (follower.key === key) follower.move(threshold, review);
  }
}

/** Calls `move` now and for as long as `element` is on the page. `threshold` serves until the slider has spoken. */
export function follow(element, { key, threshold }, move) {
  followers.set(element, { key, move });
  const now = latest?.key === key ? latest : { threshold, review: null };
  move(now.threshold, now.review);
}
