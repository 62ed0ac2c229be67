#!/bin/sh
# Rebuilds the test PDFs from their sources. Needs pdflatex, LibreOffice Writer, Chromium, qpdf, and fonts for Chinese,
# Japanese, Arabic and Hebrew.
set -eu
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
pdflatex -interaction=batchmode -output-directory="$work" paper.tex
soffice -env:UserInstallation="file://$work/profile" --headless --infilter='HTML (StarWriter)' \
    --convert-to pdf:writer_pdf_Export --outdir "$work" report.html
pdflatex -interaction=batchmode -output-directory="$work" -jobname=formulas '\def\fonts{}\input formulas'
pdflatex -interaction=batchmode -output-directory="$work" -jobname=formulas-times \
    '\def\fonts{\usepackage{mathptmx}}\input formulas'
pdflatex -interaction=batchmode -output-directory="$work" notation.tex
for name in right-to-left downwards; do
    chromium --headless --no-pdf-header-footer --print-to-pdf="$work/$name.pdf" "$name.html"
done
cp "$work"/*.pdf .
qpdf --encrypt heron heron 256 -- paper.pdf locked.pdf
qpdf --encrypt '' heron 256 --extract=n -- paper.pdf restricted.pdf
