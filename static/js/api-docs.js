const root = document.getElementById("api-docs");

// Swagger UI gives its fields no names, and the keyboard no way to scroll its examples.
new MutationObserver(() => {
  for (const field of root.querySelectorAll(":is(textarea, select, td input):not([aria-label])")) {
    field.ariaLabel = field.closest("[data-param-name]")?.dataset.paramName ?? "Request body";
  }
  for (const example of root.querySelectorAll("pre.microlight")) example.tabIndex = 0;
}).observe(root, { childList: true, subtree: true });

SwaggerUIBundle({
  domNode: root,
  url: root.dataset.schema,
  // It would put a link inside each operation's button, which screen readers cannot reach.
  deepLinking: false,
  // Its colours have too little contrast.
  syntaxHighlight: false,
  // The default would send our address to swagger.io.
  validatorUrl: null,
  // "Try it out" works with the reader's own session.
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = root.dataset.csrf;
    return request;
  },
});
