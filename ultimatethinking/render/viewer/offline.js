// Starts an exported page, whose session is in the file.

function showAddress() {
  const parts = address.read();
  const { sessionId } = app.session;
  // An id such as t4 means another thought in another session.
  const foreign = parts.session && parts.session !== sessionId;
  app.showAddress(foreign ? {} : parts);
  if (foreign) showNotice("entry", `This page holds session ${sessionId}, not ${parts.session}.`);
}

app.open(JSON.parse(byId("data").textContent));
showAddress();
window.addEventListener("hashchange", showAddress);
