//! The formats that can be read. A format is a file here and a row in `table`.

#[cfg(feature = "feeds")]
mod feed;
mod fragment;
mod gzip;
mod limits;
mod notebook;
#[cfg(feature = "office")]
mod office;
mod pdf;
#[cfg(feature = "pdf-images")]
mod pdf_image;
#[cfg(feature = "images")]
mod raster;
#[cfg(feature = "pdf-images")]
mod scans;
#[cfg(feature = "images")]
mod svg;
mod table;
#[cfg(feature = "pdf-images")]
mod tesseract;
#[cfg(feature = "images")]
mod tiff;
#[cfg(any(feature = "feeds", feature = "images", feature = "office"))]
mod xml;

pub(crate) use table::convert;
pub use table::{Format, is_markdown, sniff};
