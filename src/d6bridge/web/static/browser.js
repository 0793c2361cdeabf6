// What depends on the browser. This is old-fashioned script, so that even a TV that can run nothing else runs it.

(function () {
  var isNewEnough =
    window.CSS && CSS.supports && CSS.supports("selector(:has(a))") && CSS.supports("color", "color-mix(in srgb, red, red)") && [].findLast;
  if (!isNewEnough) {
    document.body.textContent =
      "This browser is too old for d6bridge, which needs Safari 16.2, Chrome or Edge 111, Firefox 121, or newer. " +
      "For a TV, open this page on a laptop, and use a cable or cast it.";
    document.body.style.cssText = "margin: 10%; font: 28px sans-serif; color: #fff; background: #000";
    return;
  }

  // Nobody touches the TV or the laptop for minutes on end. A browser drops the lock whenever the page is hidden.
  function stayAwake() {
    if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request("screen").catch(function () {});
  }
  if (/^\/(tv|gm)\b/.test(location.pathname)) {
    document.addEventListener("visibilitychange", stayAwake);
    stayAwake();
  }
})();
