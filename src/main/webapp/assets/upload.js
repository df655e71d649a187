// Sends large or several files in the background. A browser would show no progress, and forget the files if they are refused.
(() => {
  const MB = 1 << 20;
  const sending = document.querySelector('.sending');
  const [bar, words] = sending.children;
  const form = sending.closest('form');

  form.addEventListener('submit', event => {
    const files = [...form.querySelectorAll('input[type=file]')].flatMap(field => [...field.files]);
    if (files.length < 2 && files.every(file => file.size < 8 * MB)) return;
    event.preventDefault();
    if (form.inert) return;

    const request = new XMLHttpRequest();
    request.upload.onprogress = ({loaded, total}) => {
      bar.value = loaded / total;
      words.textContent = loaded < total
        ? `Sent ${Math.floor(loaded / MB)} of ${Math.round(total / MB)} MB. Keep this page open.`
        : 'All sent. It is being checked.';
    };
    request.onerror = () => {
      form.inert = false;
      words.textContent = 'The connection broke before there was an answer. Check that it did not arrive, and send it again.';
    };
    request.onload = () => {
      if (request.responseURL !== form.action) {
        location.assign(request.responseURL);
        return;
      }
      const answer = new DOMParser().parseFromString(request.responseText, 'text/html');
      const [messages, refusal] = [document, answer].map(page => page.querySelector('.messages'));
      if (request.status >= 400 && messages && refusal) {
        messages.replaceWith(refusal);
        refusal.scrollIntoView({block: 'center'});
        form.inert = false;
        sending.hidden = true;
        return;
      }
      // The same page again, with what was found.
      document.open();
      document.write(request.responseText);
      document.close();
    };
    request.open('POST', form.action);
    request.send(new FormData(form, event.submitter));
    form.inert = true;
    sending.hidden = false;
  });
})();
