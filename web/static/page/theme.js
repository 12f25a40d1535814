// Not a module, so that it runs before the first paint and the other theme never flashes.
try {
  const chosen = localStorage.getItem("yourcall:theme");
  if (chosen) document.documentElement.dataset.theme = chosen;
} catch {
  // Without storage the page follows the system.
}
