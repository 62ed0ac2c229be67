//! Image files, the pages of a PDF as images, and OCR.

use std::fmt::Write;
use std::io::Cursor;
use std::time::Instant;

use image::{DynamicImage, GenericImageView, ImageFormat, RgbImage, RgbaImage};
use webwell_extract::{Document, Error, Input, Mode, extract};

use super::{read, refusal};
use crate::pdf_builder::{pdf, text};

fn saved(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn picture(document: &Document) -> DynamicImage {
    image::load_from_memory(&document.picture.as_ref().unwrap().data).unwrap()
}

/// Pages of 216 by 36 points, which are quick to draw.
fn strips(pages: &[impl AsRef<str>]) -> Vec<u8> {
    String::from_utf8(pdf(pages)).unwrap().replace("[0 0 612 792]", "[0 0 216 036]").into_bytes()
}

fn at_page(file: &[u8], mode: Mode, page: usize) -> Result<Document, Error> {
    let mut input = Input::new(file);
    (input.mode, input.pdf_page) = (mode, page);
    extract(&input)
}

/// A page that holds only a picture of the words.
fn scan(words: &str) -> String {
    let image = picture(&at_page(&strips(&[text(10, 14, words)]), Mode::Image, 1).unwrap()).into_luma8();
    let mut page = format!("216 0 0 36 0 0 cm BI /W {} /H {} /BPC 8 /CS /G /F /AHx ID ", image.width(), image.height());
    for value in image.into_raw() {
        write!(page, "{value:02X}").unwrap();
    }
    page + "> EI"
}

#[test]
fn each_page_of_a_tiff_file_can_be_shown() {
    let mut file = saved(RgbImage::new(2, 2), ImageFormat::Tiff);
    assert!(!read(&file).unwrap().incomplete);
    // A copy of the directory, with another width, is the second page. It names the first as the next, in a loop.
    let first = usize::from(file[4]);
    let (next, second) = (first + 2 + 12 * usize::from(file[first]), file.len());
    file.extend_from_within(first..next);
    file.extend((first as u32).to_le_bytes());
    file[next..][..4].copy_from_slice(&(second as u32).to_le_bytes());
    file[second + 10] = 1;

    let document = read(&file).unwrap();
    assert_eq!((&*document.content, document.incomplete), ("Page 1 of 2, an image of 2 × 2 pixels.", true));
    assert_eq!(at_page(&file, Mode::Image, 2).unwrap().content, "Page 2 of 2, an image of 1 × 2 pixels.");
    assert!(at_page(&file, Mode::Image, 3).unwrap_err().to_string().contains("p1 to p2"));
}

#[test]
fn an_image_becomes_a_picture_that_a_model_takes() {
    let small = RgbImage::from_pixel(4, 3, [200, 0, 0].into());
    for format in
        [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tiff]
    {
        let document = read(&saved(small.clone(), format)).unwrap();
        assert_eq!((&*document.content, &*document.content_type), ("An image of 4 × 3 pixels.", format.to_mime_type()));
        assert!(picture(&document).get_pixel(1, 1)[0].abs_diff(200) < 5);
        assert_eq!(serde_json::from_str::<Document>(&serde_json::to_string(&document).unwrap()).unwrap(), document);
    }
    assert_eq!(picture(&read(&saved(RgbaImage::new(2, 2), ImageFormat::Png)).unwrap()).get_pixel(0, 0).0, [255; 4]);
    assert_eq!(picture(&read(&saved(RgbImage::new(4000, 4), ImageFormat::Png)).unwrap()).dimensions(), (2000, 2));
    assert_eq!(read(b"BMI is weight over height squared.").unwrap().content_type, "text/plain");
}

#[test]
fn a_large_image_comes_under_a_megabyte() {
    let mut state = 1_u32;
    let noise = RgbImage::from_fn(600, 600, |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        [state >> 24, state >> 16, state >> 8].map(|value| value as u8).into()
    });
    let file = saved(noise, ImageFormat::Bmp);
    assert!(file.len() > 1_000_000 && read(&file).unwrap().picture.unwrap().base64().len() < 1_000_000);
}

#[test]
fn a_pixel_bomb_and_a_cut_image_are_refused() {
    let mut bomb = saved(RgbImage::new(1, 1), ImageFormat::Bmp);
    bomb[18..26].copy_from_slice(&[40_000_u32.to_le_bytes(); 2].concat());
    assert!(refusal(&bomb).contains("million pixels"));
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let whole = saved(RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8, x as u8, 0].into()), format);
        assert!(refusal(&whole[..whole.len() - 100]).contains("damaged"));
    }
}

#[test]
fn a_page_of_a_pdf_is_drawn() {
    let file = strips(&["", "1 0 0 rg 0 0 108 36 re f"]);
    let document = at_page(&file, Mode::Image, 2).unwrap();
    assert_eq!(document.content, "Page 2 of 2, as an image.");
    assert_eq!([400, 1200].map(|x| picture(&document).get_pixel(x, 100).0), [[255, 0, 0, 255], [255; 4]]);
    assert!(at_page(&file, Mode::Image, 3).unwrap_err().to_string().contains("p1 to p2"));
    assert!(at_page(b"<html>a", Mode::Image, 1).unwrap_err().to_string().contains("readable"));
}

#[test]
#[ignore = "needs tesseract"]
fn scans_are_read_a_few_pages_a_call() {
    let mut pages = vec![scan("The harbour counted 4,217 eels"); 7];
    pages[1] = text(10, 14, "Typed.");
    let file = strips(&pages);
    let first = at_page(&file, Mode::Readable, 1).unwrap();
    let start = "<!-- Page 1 -->\n\n<!-- OCR -->\n\nThe harbour counted 4,217 eels\n\n<!-- Page 2 -->\n\nTyped.";
    assert!(
        first.content.starts_with(start) && first.warnings[0].starts_with("pages 1, 3-6: read by OCR"),
        "{first:?}"
    );
    assert_eq!((first.unread_pages, first.incomplete), (vec![7], true));
    assert!(
        at_page(&file, Mode::Readable, 7)
            .unwrap()
            .content
            .ends_with("Page 7 -->\n\n<!-- OCR -->\n\nThe harbour counted 4,217 eels")
    );

    assert!(!extract(&Input::new(&strips(&pages[..1]))).unwrap().incomplete);

    let mut late = Input::new(&file);
    late.deadline = Some(Instant::now());
    assert_eq!(extract(&late).unwrap().unread_pages, [1, 3, 4, 5, 6, 7]);
    let illegible = extract(&Input::new(&strips(&[scan(" ")]))).unwrap_err().to_string();
    assert!(illegible.contains("no legible text") && illegible.contains("\"image\""), "{illegible}");
}
