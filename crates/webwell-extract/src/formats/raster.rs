//! Image files, which are handed on as a picture that a model can take.

use std::borrow::Cow;
use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage};

use super::limits::{self, MAX_PICTURE_BYTES, MAX_PICTURE_SIDE, MAX_PIXELS};
use super::tiff;
use crate::sniff::Probe;
use crate::{Document, Error, Input, Mode, Picture};

const JPEG_QUALITY: u8 = 85;

pub(super) fn recognise<'p>(probe: &'p Probe) -> Option<&'p str> {
    let format = image::guess_format(probe.head).ok().filter(ImageFormat::reading_enabled)?;
    // Text can start with the two letters that mark a bitmap.
    (format != ImageFormat::Bmp || probe.head.get(15..18) == Some(&[0; 3])).then(|| format.to_mime_type())
}

pub(super) fn convert(input: &Input) -> Result<Document, Error> {
    let too_large =
        || limits::over(format_args!("{} million pixels, or of the memory for them", MAX_PIXELS / 1_000_000));
    let failed = |error| match error {
        ImageError::Limits(_) => too_large(),
        ImageError::Unsupported(_) => Error::Unsupported("this variant of the image's format cannot be read".into()),
        _ => limits::damaged("image"),
    };
    let format = image::guess_format(input.bytes).map_err(failed)?;
    let pages = if format == ImageFormat::Tiff { tiff::pages(input.bytes) } else { Vec::new() };
    let (page, count) = (if input.mode == Mode::Image && pages.len() > 1 { input.pdf_page } else { 1 }, pages.len());
    let bytes = match pages.get(page.wrapping_sub(1)) {
        _ if page == 1 => Cow::Borrowed(input.bytes),
        Some(place) => Cow::Owned(tiff::opening_at(input.bytes, *place)),
        None => {
            return Err(Error::Unsupported(format!("the TIFF file has no page {page}; its pages are p1 to p{count}")));
        }
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(failed)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS || decoder.total_bytes() > MAX_PIXELS * 4 {
        return Err(too_large());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    // Decoded even if it is then sent as it is, because a model's API refuses the whole request for a damaged image.
    let mut image = DynamicImage::from_decoder(decoder).map_err(failed)?;
    if format == ImageFormat::Jpeg && !is_whole_jpeg(input.bytes) {
        return Err(limits::damaged("image"));
    }
    let is_fit = matches!(format, ImageFormat::Png | ImageFormat::Jpeg)
        && input.bytes.len() <= MAX_PICTURE_BYTES
        && width.max(height) <= MAX_PICTURE_SIDE
        && orientation == Orientation::NoTransforms
        && !image.color().has_alpha();
    let (picture, longest_side) = if is_fit {
        (Picture { media_type: format.to_mime_type().into(), data: input.bytes.to_vec() }, width.max(height))
    } else {
        if width.max(height) > MAX_PICTURE_SIDE {
            image = image.thumbnail(MAX_PICTURE_SIDE, MAX_PICTURE_SIDE);
        }
        image.apply_orientation(orientation);
        encode(on_white(image), format != ImageFormat::Jpeg)?
    };
    let scaled = if longest_side < width.max(height) {
        format!(", scaled down to {longest_side} on its longer side")
    } else {
        String::new()
    };
    let subject = if count > 1 { format!("Page {page} of {count}, an") } else { "An".into() };
    let content = format!("{subject} image of {width} × {height} pixels{scaled}.");
    let incomplete = count > 1 && input.mode != Mode::Image;
    let warnings = incomplete.then(|| r#"mode "image" with a `section` such as "p2" shows the other pages"#.to_owned());
    Ok(Document {
        content,
        picture: Some(picture),
        incomplete,
        warnings: warnings.into_iter().collect(),
        ..Document::default()
    })
}

/// The decoder fills in what is missing, so the marker of the end is looked for after the last scan's start.
fn is_whole_jpeg(bytes: &[u8]) -> bool {
    let last = |marker: &[u8]| memchr::memmem::rfind(bytes, marker);
    // Phones append a video, in which any marker can occur.
    last(b"\xFF\xD9") > last(b"\xFF\xDA") || last(b"ftyp").is_some()
}

/// Dark lines on a transparent ground would vanish where a model's API takes that ground as black.
fn on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(u32::from);
        image::Rgb([red, green, blue].map(|value| (255 - (255 - value) * alpha / 255) as u8))
    })
}

/// A picture within the limit on bytes, and the length of its longer side. Lines and letters stay sharp in a PNG.
pub(super) fn encode(image: RgbImage, may_be_drawing: bool) -> Result<(Picture, u32), Error> {
    let (mut image, mut as_png) = (DynamicImage::from(image), may_be_drawing);
    loop {
        let mut data = Vec::new();
        let written = if as_png {
            image.write_with_encoder(PngEncoder::new_with_quality(&mut data, CompressionType::Default, FilterType::Up))
        } else {
            image.write_with_encoder(JpegEncoder::new_with_quality(&mut data, JPEG_QUALITY))
        };
        written.map_err(|_| limits::damaged("image"))?;
        let side = image.width().max(image.height());
        if data.len() <= MAX_PICTURE_BYTES {
            return Ok((Picture { media_type: if as_png { "image/png" } else { "image/jpeg" }.into(), data }, side));
        }
        if !std::mem::take(&mut as_png) {
            image = image.thumbnail(side * 3 / 4, side * 3 / 4);
        }
    }
}
