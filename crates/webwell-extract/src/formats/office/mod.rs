//! Office and OpenDocument files, their older binary forms, RTF, EPUB and plain ZIP archives.
//!
//! anydoc parses the text formats and slides. It shows hidden text, and flattens 10³ to 103, so `docx`, `pptx`, `odf`,
//! `epub`, `rtf` and `doc` first edit the file: they take out what is hidden and put in the `marks` that `blocks`
//! finds again in anydoc's result. `excel` and `ods` read workbooks themselves, as anydoc gives no fonts and stops at a
//! few hundred thousand cells, and `sheet` lays them out. `ppt` needs no help from anydoc either. Every reader gathers the
//! `objects` that a file embeds, and `embedded` reads those.

mod art;
mod binary;
mod blocks;
mod charts;
mod compound;
mod doc;
mod docx;
mod embedded;
mod epub;
mod equation;
mod excel;
mod legibility;
mod listing;
mod marks;
mod numbers;
mod objects;
mod odf;
mod odf_frames;
mod odf_masters;
mod ods;
mod package;
mod ppt;
mod pptx;
mod read;
mod rtf;
mod rtf_asides;
mod rtf_objects;
mod running_lines;
mod sections;
mod sheet;
mod slide_grounds;
mod text_style;

pub(super) use read::{MEDIA_TYPES, convert, recognise};
