// What every test page can call.

/* exported show, showFrom */
function show(text) {
  document.getElementById("root").innerHTML = `<article><h1>Survey</h1><p>${text}</p></article>`;
}

async function showFrom(url, options) {
  show(await (await fetch(url, options)).text());
}
