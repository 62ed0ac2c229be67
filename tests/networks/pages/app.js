// What every test page can call.

function show(text) {
  document.getElementById("root").innerHTML = `<article><h1>Survey</h1><p>${text}</p></article>`;
}

window.showFrom = async (url, options) => {
  show(await (await fetch(url, options)).text());
};
