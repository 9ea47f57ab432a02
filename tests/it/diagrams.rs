use std::io::Cursor;

use imageproc::drawing::{draw_filled_circle_mut, draw_filled_rect_mut};
use imageproc::rect::Rect;
use scanmate::image::{DynamicImage, GrayImage, ImageFormat, Luma, Rgb, Rgba, RgbaImage, imageops};
use scanmate::shakmaty::{Color, Square};
use scanmate::{Clue, Diagram, Document, Page, Scanner, Status};

use crate::support::*;

fn read(picture: DynamicImage) -> Vec<Diagram> {
    Scanner::new().diagrams(&Page::new(picture).unwrap()).unwrap()
}

fn decode(bytes: Vec<u8>) -> Diagram {
    Scanner::new().diagrams(&Document::new(bytes).unwrap().page(1).unwrap()).unwrap().remove(0)
}

fn encoded(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_diagram_becomes_a_fen() {
    let run = Desk::with(&["diagram.png"]).run("diagram diagram.png");
    assert_eq!((run.code, run.out.trim(), run.err.as_str()), (0, DIAGRAM, ""));
}

#[test]
fn every_format_and_depth_reads_alike() {
    let plain = picture("diagram.png");
    let mut files: Vec<Vec<u8>> = [
        ImageFormat::Jpeg,
        ImageFormat::WebP,
        ImageFormat::Tiff,
        ImageFormat::Bmp,
        ImageFormat::Gif,
    ]
    .map(|format| encoded(&plain.to_rgb8().into(), format))
    .into();
    files.push(encoded(&plain.to_luma16().into(), ImageFormat::Png));
    let grey = plain.to_luma8();
    let ink_on_nothing = RgbaImage::from_fn(grey.width(), grey.height(), |x, y| {
        Rgba([0, 0, 0, 255 - grey.get_pixel(x, y)[0]])
    });
    files.push(encoded(&ink_on_nothing.into(), ImageFormat::Png));
    files.extend(["cmyk.jpg", "diagram.heic"].map(|name| std::fs::read(fixture(name)).unwrap()));
    for (index, bytes) in files.into_iter().enumerate() {
        assert_eq!(decode(bytes).fen.to_string(), DIAGRAM, "file {index}");
    }
}

#[test]
fn corners_are_those_of_the_picture_as_exif_turns_it() {
    let mut jpeg = encoded(&picture("diagram.png").rotate270(), ImageFormat::Jpeg);
    let turn_clockwise =
        b"\xff\xe1\x00\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    jpeg.splice(2..2, *turn_clockwise);
    let [x, y] = decode(jpeg).corners[0];
    assert!(x.abs_diff(50) <= 3 && y.abs_diff(36) <= 3, "{x} {y}");
}

#[test]
fn any_rotation_gives_the_same_position() {
    let plain = picture("diagram.png");
    for turned in [plain.rotate90(), plain.rotate180(), plain.rotate270()] {
        assert_eq!(read(turned)[0].fen.to_string(), DIAGRAM);
    }
}

#[test]
fn a_small_board_is_found_on_a_large_desktop_and_a_half_one_is_not() {
    let mut desktop = DynamicImage::new_luma8(2400, 1400);
    let small = picture("diagram.png").thumbnail(260, 260);
    imageops::replace(&mut desktop, &small, 1500, 700);
    imageops::replace(&mut desktop, &small, -130, 200);
    assert_eq!(
        read(desktop).iter().map(|diagram| diagram.fen.to_string()).collect::<Vec<_>>(),
        [DIAGRAM]
    );
}

#[test]
fn pages_give_their_boards_in_order_with_captions_and_coordinates() {
    let desk = Desk::with(&["puzzles.pdf", "puzzles.tif"]);
    for file in ["puzzles.pdf", "puzzles.tif"] {
        let found = desk.run(&format!("diagram --format json {file}")).json();
        let fields = |at: usize| {
            ["fen", "number", "white_at_bottom", "facing_from", "turn_from"]
                .map(|name| found[at][name].to_string())
                .join(" ")
        };
        assert_eq!(found.len(), 2);
        assert_eq!(
            fields(0),
            r#""4kb1r/p2n1ppp/4q3/4p1B1/4P3/1Q6/PPP2PPP/2KR4 w k - 0 1" 1 true "coordinates" "caption""#
        );
        assert_eq!(
            fields(1),
            r#""6k1/5ppp/8/8/8/8/r4PPP/6K1 b - - 0 1" 2 false "coordinates" "caption""#
        );
        assert_eq!(desk.run(&format!("diagram --pages 2 {file}")).code, 1);
    }
}

#[test]
fn a_marker_or_a_highlight_says_who_moves() {
    let mut marked = picture("diagram.png").to_rgb8();
    draw_filled_circle_mut(&mut marked, (503, 60), 11, Rgb([0, 0, 0]));
    let diagram = read(marked.into()).remove(0);
    assert_eq!((diagram.fen.as_setup().turn, diagram.turn_from), (Color::Black, Clue::Marker));

    // The queen has come from f3 to b3.
    let mut lit = picture("diagram.png").to_rgb8();
    for (.., pixel) in lit.enumerate_pixels_mut().filter(|(x, y, _)| {
        matches!((x.wrapping_sub(50) / 54, y.wrapping_sub(36) / 54), (1 | 5, 5))
    }) {
        pixel[2] /= 2;
    }
    let diagram = read(lit.into()).remove(0);
    assert_eq!((diagram.fen.as_setup().turn, diagram.turn_from), (Color::Black, Clue::Highlight));
}

#[test]
fn a_position_against_the_rules_is_printed_with_its_reason() {
    let mut kingless = picture("diagram.png");
    let empty = kingless.crop_imm(50, 36 + 7 * 54, 54, 54);
    imageops::replace(&mut kingless, &empty, 50 + 2 * 54, 36 + 7 * 54);
    let diagram = read(kingless).remove(0);
    assert_eq!(
        (diagram.status, diagram.notes),
        (Status::Check, vec!["White has no king".to_owned()])
    );
}

#[test]
fn flags_override_the_guesses() {
    let run = Desk::with(&["diagram.png"]).run("diagram diagram.png --turn black --bottom black");
    assert_eq!(run.out.trim(), "R3RK2/PPP2PPP/6Q1/3P4/1B1p2B1/2n5/pppqn2p/r1bkr3 b - - 0 1");
}

#[test]
fn tables_and_text_yield_nothing() {
    assert!(read(picture("sheet.jpg")).is_empty());
    assert!(read(picture("book.png").crop_imm(0, 0, 1100, 540)).is_empty());
}

#[track_caller]
fn assert_sure(picture: impl Into<DynamicImage>) {
    let found: Vec<_> = read(picture.into())
        .iter()
        .map(|diagram| (diagram.fen.to_string(), diagram.status))
        .collect();
    assert_eq!(found, [(DIAGRAM.to_owned(), Status::Sure)]);
}

fn negative(name: &str) -> DynamicImage {
    let mut picture = picture(name);
    picture.invert();
    picture
}

#[test]
fn a_negative_gives_the_true_colours() {
    assert_sure(negative("diagram.png"));
    assert_sure(negative("diagram.png").rotate90());
    assert_sure(negative("diagram.png").crop_imm(50, 36, 432, 432));
}

#[test]
fn a_plain_diagram_on_a_dark_page_keeps_its_colours() {
    let mut page = negative("book.png");
    imageops::replace(&mut page, &picture("diagram.png").thumbnail(540, 540), 250, 520);
    assert_sure(page);
}

#[test]
fn print_and_ink_are_read_on_an_inverted_page() {
    let desk = Desk::with(&[]);
    for name in ["book.png", "sheet.jpg"] {
        desk.write("dark.png", encoded(&negative(name), ImageFormat::Png));
        assert_eq!(json_sans(&desk.run("--format json dark.png").json()[0]), OPERA, "{name}");
    }
}

#[test]
fn a_board_that_is_drawn_with_a_dark_corner_is_not_taken_for_a_negative() {
    let mirrored = picture("diagram.png").crop_imm(50, 36, 432, 432).fliph();
    let diagram = read(mirrored).remove(0);
    assert_eq!(diagram.board().to_string(), "r1bkr3/pppqn2p/2n5/1B1p2B1/3P4/6Q1/PPP2PPP/R3RK2");
}

#[test]
fn a_cable_is_read_through() {
    let mut crossed = picture("diagram.png").to_luma8();
    draw_filled_rect_mut(&mut crossed, Rect::at(0, 222).of_size(520, 6), Luma([20]));
    assert_eq!(read(crossed.into())[0].fen.to_string(), DIAGRAM);
}

#[test]
fn a_piece_under_a_finger_is_a_doubt() {
    // The finger comes from the left, and hides the bishop on b5.
    let mut covered = picture("diagram.png").to_luma8();
    for x in 0..135 {
        draw_filled_circle_mut(&mut covered, (x, 225), 28, Luma([140]));
    }
    let diagram = read(covered.into()).remove(0);
    assert_eq!(diagram.status, Status::Check);
    assert!(diagram.doubts.iter().any(|doubt| doubt.square == Square::B5));
}

#[test]
fn glare_is_read_through() {
    let mut dazzled = picture("diagram.png").to_luma8();
    for (x, y, pixel) in dazzled.enumerate_pixels_mut() {
        let distance = (x as f32 - 320.0).hypot(y as f32 - 130.0);
        let glare = 0.7 * (-(distance / 90.0).powi(2)).exp();
        pixel[0] += (f32::from(255 - pixel[0]) * glare) as u8;
    }
    assert_eq!(read(dazzled.into())[0].fen.to_string(), DIAGRAM);
}

#[test]
fn an_unshaded_board_that_is_ruled_by_hand_is_read() {
    assert_sure(picture("hand-ruled.jpg"));
}

#[test]
fn an_empty_grid_is_no_diagram() {
    let is_line = |at: u32| (at + 10) % 50 < 2;
    let is_inside = |at: u32| (40..442).contains(&at);
    let grid = GrayImage::from_fn(480, 480, |x, y| {
        let is_ink = is_inside(x) && is_inside(y) && (is_line(x) || is_line(y));
        Luma([if is_ink { 0 } else { 255 }])
    });
    assert!(read(grid.into()).is_empty());
}

#[test]
fn a_board_with_further_files_or_ranks_is_no_diagram() {
    let boards_on = |files: u32, ranks: u32| {
        let tone = |x: u32, y: u32| Luma([if (x / 40 + y / 40) % 2 == 1 { 130 } else { 220 }]);
        read(GrayImage::from_fn(40 * files, 40 * ranks, tone).into()).len()
    };
    assert_eq!([boards_on(8, 8), boards_on(10, 8), boards_on(8, 9), boards_on(9, 9)], [1, 0, 0, 0]);
}

#[test]
fn pixel_art_is_read() {
    assert_eq!(read(picture("pixels.jpg"))[0].fen.to_string(), DIAGRAM);
}

#[test]
fn gold_and_silver_are_told_apart_by_hue() {
    assert_sure(picture("coloured.jpg"));
}

#[test]
fn sides_that_are_equally_light_are_kept_apart_and_doubted() {
    // Gold becomes a green that is as light as the silver.
    let mut even = picture("coloured.jpg").to_rgb8();
    for Rgb([red, green, blue]) in even.pixels_mut() {
        let gold = f32::from(red.saturating_sub(*blue));
        *red = red.saturating_sub((0.95 * gold) as u8);
        *green = green.saturating_sub((0.15 * gold) as u8);
    }
    let diagram = read(even.into()).remove(0);
    let mut sides = [diagram.board().white().count(), diagram.board().black().count()];
    sides.sort_unstable();
    assert_eq!((sides, diagram.status), ([12, 13], Status::Check));
    assert!(diagram.notes.iter().any(|note| note.contains("only in hue")));
}

#[test]
fn a_raised_set_is_read() {
    assert_eq!(read(picture("raised.jpg"))[0].fen.to_string(), DIAGRAM);
}

#[test]
fn show_through_is_no_diagram_but_a_pale_print_is() {
    let faded = |picture: DynamicImage, strength: f32| {
        let mut grey = picture.to_luma8();
        for tone in grey.iter_mut() {
            *tone = 255 - (f32::from(255 - *tone) * strength) as u8;
        }
        DynamicImage::from(grey)
    };
    let mut page = picture("book.png");
    imageops::replace(
        &mut page,
        &faded(picture("diagram.png").fliph().thumbnail(540, 540), 0.2),
        250,
        520,
    );
    assert!(read(page).is_empty());
    assert_sure(faded(picture("diagram.png"), 0.3));
}

#[test]
fn a_photo_of_a_real_board_is_said_to_be_one() {
    let run = Desk::with(&["real-board.jpg"]).run("diagram real-board.jpg");
    assert_eq!((run.code, run.out.as_str()), (1, ""));
    assert!(run.err.contains("a photo of a real board"), "{}", run.err);
}

#[test]
fn a_box_that_is_drawn_too_large_snaps_to_its_board() {
    let page = scanmate::Document::open(fixture("book.png")).unwrap().page(1).unwrap();
    let scanner = scanmate::Scanner::new();
    let found = scanner.diagrams(&page).unwrap().remove(0);
    let [[left, top], _, [right, bottom], _] = found.corners;
    let half = (right - left) / 16;
    let (left, top, right, bottom) = (left - half, top - half, right + half, bottom + half);
    let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
    assert_eq!(scanner.diagram_at(&page, &corners).unwrap().board(), found.board());
}
