/** The least that a reader takes, with one line on each page. */
export function pdfOf(...texts) {
  const pages = texts.map(
    (text, at) => `${at * 2 + 3} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]
        /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Contents ${at * 2 + 4} 0 R>> endobj
        ${at * 2 + 4} 0 obj <</Length ${text.length + 29}>> stream\nBT /F 12 Tf 10 50 Td (${text}) Tj ET\nendstream endobj`,
  );
  const kids = texts.map((_, at) => `${at * 2 + 3} 0 R`).join(' ');
  return `%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
      2 0 obj <</Type/Pages/Count ${texts.length}/Kids[${kids}]>> endobj
      ${pages.join('\n')}\ntrailer <</Root 1 0 R>>\n%%EOF`;
}
