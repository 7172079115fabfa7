// The threshold under the pointer, for pictures that the dashboard mounts apart from the slider.

const followers = new Map();
let latest;

export function announce(key, threshold) {
  latest = { key, threshold };
  for (const [element, follower] of followers) {
    if (!element.isConnected) followers.delete(element);
    else if (follower.key === key) follower.move(threshold);
  }
}

/** Calls `move` now and for as long as `element` is on the page. `threshold` serves until the slider has spoken. */
export function follow(element, { key, threshold }, move) {
  followers.set(element, { key, move });
  move(latest?.key === key ? latest.threshold : threshold);
}
