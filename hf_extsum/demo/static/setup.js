// What the server tells the page when it loads.
export const { examples, limits } = JSON.parse(document.getElementById("setup").textContent);

export const element = (id) => document.getElementById(id);
