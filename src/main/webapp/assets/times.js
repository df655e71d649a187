// Adds the reader's own time to each deadline, where that differs.
for (const time of document.querySelectorAll('time[datetime]:not([data-told])')) {
  const own = new Date(time.dateTime).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'medium'});
  time.dataset.told = '';
  if (!time.textContent.startsWith(own)) time.after(`, which is ${own} your time`);
}
