// On a stored run's page, gives each test that is opened a link to its history.

function addLinks() {
  for (const actions of document.querySelectorAll(".actions:not(:has(.history))")) {
    // A test that is shown alone has no link to itself.
    const place = new URLSearchParams((actions.querySelector("a") ?? location).hash.slice(1));
    const link = document.createElement("a");
    link.className = "history";
    link.textContent = "History";
    link.href = `/test?${new URLSearchParams({ name: place.get("test"), label: place.get("label") ?? "" })}`;
    actions.prepend(link);
  }
}

new MutationObserver(addLinks).observe(document.body, { childList: true, subtree: true });
addLinks();
