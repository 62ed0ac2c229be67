#!/bin/sh
# Saves the flat sources in each format with LibreOffice. They are kept gzipped, which also tests that path.
set -eu
cd "$(dirname "$0")"
for job in report.fodt:docx,doc,odt,rtf white.fodt:doc coloured.fodt:doc form.fodt:doc \
    counts.fods:xlsx,xls,ods talk.fodp:pptx,ppt,odp embedding.fodt:doc,docx,odt embedding.fodp:ppt,pptx; do
    source=${job%:*}
    for format in $(echo "${job#*:}" | tr , ' '); do
        soffice --headless --convert-to "$format" "$source" >/dev/null
        gzip -9fn "${source%.*}.$format"
    done
done
python make.py
gzip -9fn charts.pptx days.xlsb
