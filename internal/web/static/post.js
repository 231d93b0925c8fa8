const toast = document.getElementById("toast");
let hiding;

export function complain(text) {
  toast.textContent = text;
  toast.hidden = !text;
  clearTimeout(hiding);
  hiding = setTimeout(() => (toast.hidden = true), 10000);
}

// post reports whether the daemon took it. The reply itself comes by the stream.
export async function post(address, body) {
  try {
    const response = await fetch(address, { method: "POST", body });
    complain(response.ok ? "" : await response.text());
    return response.ok;
  } catch {
    complain("Outcry did not answer, so that may not have been done. Check before you try again.");
    return false;
  }
}
