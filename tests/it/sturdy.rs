//! Odd inputs and odd surroundings.
#![cfg(unix)]

use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use scanmate::image::DynamicImage;

use crate::support::*;

#[test]
fn degenerate_pictures_hold_nothing() {
    let desk = Desk::with(&[]);
    for (width, height) in [(1, 1), (800, 600), (9000, 1), (2, 9000)] {
        DynamicImage::new_rgb8(width, height).save(desk.path(&format!("{width}.png"))).unwrap();
    }
    for verb in ["", "diagram", "sheet", "book"] {
        let run = desk.run(&format!("{verb} . -f json"));
        assert_eq!((run.code, run.out.as_str()), (1, ""), "{verb}: {}", run.err);
    }
}

#[test]
fn what_is_past_a_limit_is_refused_within_a_memory_cap() {
    let desk = Desk::with(&[]);
    let mut gif = b"GIF89a\xff\xff\xff\xff\x00\x00\x00\x2c\0\0\0\0\xff\xff\xff\xff\x80\0\0\0\xff\xff\xff\x02\x02\x44\x01\x00\x3b".to_vec();
    gif.extend([0; 16]);
    desk.write("huge.gif", gif);
    std::fs::File::create(desk.path("huge.png")).unwrap().set_len(2 << 30).unwrap();
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("a.png", zip::write::SimpleFileOptions::default()).unwrap();
    let mut bomb = archive.finish().unwrap().into_inner();
    let directory = bomb.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    bomb[directory + 24..][..4].copy_from_slice(&3_000_000_000_u32.to_le_bytes());
    desk.write("huge.zip", bomb);
    desk.write("huge.txt", vec![b' '; (64 << 20) + 1]);
    desk.write("long.pdf", pdf(10_001, "", "", &[]));
    let picture = "<</Subtype/Image/Width 60000/Height 60000/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>stream\n0\nendstream";
    desk.write("wide.pdf", pdf(1, "", "600 0 0 800 0 0 cm /X Do", &[picture]));
    std::fs::File::create(desk.path("film.mov")).unwrap().set_len(900 << 20).unwrap();
    let capped = desk.shell("ulimit -d 300000; exec \"$0\" --jobs 1 .");
    let errors = String::from_utf8(capped.stderr).unwrap();
    assert!(
        capped.status.code() == Some(1)
            && [
                "limit of 260 megapixels",
                "larger than 990 MB",
                "100 times its size",
                "larger than 64 MiB",
                "more than 10000 pages",
                "60000×60000"
            ]
            .iter()
            .all(|cause| errors.contains(cause)),
        "{errors}"
    );
    assert_eq!(errors.lines().count(), 6, "{errors}");
}

#[test]
fn a_photo_of_200_megapixels_is_read_within_a_memory_cap() {
    let (desk, small) = (Desk::with(&[]), picture("diagram.png").to_luma8());
    let tone = |x: u32, y: u32| *small.get_pixel_checked(x / 24, y / 24).unwrap_or(&[255].into());
    scanmate::image::GrayImage::from_fn(16_320, 12_240, tone).save(desk.path("phone.jpg")).unwrap();
    let capped = desk.shell("ulimit -d 300000; exec \"$0\" diagram --jobs 1 phone.jpg");
    assert_eq!(String::from_utf8(capped.stdout).unwrap().trim(), DIAGRAM);
}

#[test]
fn more_archives_than_files_can_be_open() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("a.txt", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut archive, b"1. e4 e5").unwrap();
    let (desk, archive) = (Desk::with(&[]), archive.finish().unwrap().into_inner());
    (0..60).for_each(|number| desk.write(&format!("{number}.zip"), &archive));
    let done = desk.shell("ulimit -n 20; exec \"$0\" -f fen .");
    assert_eq!((done.status.code(), done.stdout.lines().count()), (Some(0), 60));
}

#[test]
fn a_file_that_cannot_be_opened_costs_only_itself() {
    let desk = Desk::with(&[]);
    desk.copy("diagram.png", "in/b.png");
    std::os::unix::fs::symlink("a.png", desk.path("in/a.png")).unwrap();
    let run = desk.run("diagram in");
    assert_eq!((run.code, run.out.trim()), (1, DIAGRAM));
    assert!(run.err.contains("in/a.png: Too many levels"), "{}", run.err);
}

#[test]
fn endless_signs_do_not_overflow_the_stack() {
    assert_eq!(sans(&game(&format!("1. e4 e5 {}", "(ch".repeat(300_000))).moves), "e4 e5");
}

#[test]
fn deep_nesting_is_kept_as_a_comment() {
    let game = game(&format!("1. e4 {}{} e5", "(1. d4 ".repeat(5000), ")".repeat(5000)));
    assert_eq!(
        (sans(&game.moves).as_str(), game.notes),
        ("e4 e5", vec!["variations nested deeper than 28 were kept as comments".to_owned()])
    );
}

#[test]
fn link_loops_and_names_that_are_not_utf8() {
    let desk = Desk::with(&[]);
    desk.copy("diagram.png", "in/a.png");
    std::os::unix::fs::symlink(desk.path("in"), desk.path("in/loop")).unwrap();
    let odd = std::fs::copy(
        fixture("diagram.png"),
        desk.path("in").join(std::ffi::OsStr::from_bytes(b"caf\xe9.png")),
    );
    let run = desk.run("diagram in");
    assert_eq!((run.code, run.out.lines().count()), (0, 1 + usize::from(odd.is_ok())));
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let desk = Desk::with(&["diagram.png"]);
    let mut child = desk.command("diagram.png").spawn().unwrap();
    drop(child.stdout.take());
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), done.stderr.len()), (Some(0), 0));
    if cfg!(target_os = "linux") {
        let run = desk.run("diagram.png -o /dev/full");
        assert!(run.code == 1 && run.err.contains("/dev/full: No space left"), "{}", run.err);
    }
}

#[test]
fn ctrl_c_keeps_what_is_finished_and_spares_the_old_file() {
    let desk = Desk::with(&["diagram.png"]);
    desk.write("out.fen", "old");
    let mut child = desk
        .command(&format!(
            "diagram -o out.fen diagram.png missing.png {}",
            "diagram.png ".repeat(3000)
        ))
        .spawn()
        .unwrap();
    let mut errors = BufReader::new(child.stderr.take().unwrap());
    errors.read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!((child.wait().unwrap().code(), desk.read("out.fen").as_str()), (Some(130), "old"));
    assert!(desk.read("out.fen.partial").starts_with(DIAGRAM));
}

#[test]
fn a_killed_run_leaves_no_draft() {
    for signal in ["TERM", "KILL"] {
        let desk = Desk::with(&["diagram.png"]);
        let call =
            format!("diagram -o out.fen diagram.png missing.png {}", "diagram.png ".repeat(3000));
        let mut child = desk.command(&call).spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        desk.shell(&format!("kill -{signal} {}", child.id()));
        assert!(!child.wait().unwrap().success());
        assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 1, "{signal}");
    }
}

#[test]
fn a_pgn_file_larger_than_its_memory_is_streamed() {
    let desk = Desk::with(&[]);
    let game = format!("[Event \"A\"]\n[Site \"{}\"]\n\n1. e4 e5 *\n\n", "a".repeat(10_000));
    desk.write("all.pgn", game.repeat(8000));
    let capped = desk.shell("ulimit -d 75000; exec \"$0\" text --jobs 1 -f fen all.pgn");
    assert_eq!((capped.status.code(), capped.stdout.lines().count()), (Some(0), 8000));
}

#[test]
fn a_long_run_of_unknown_moves_is_check() {
    let blanks: String = (2..12).map(|number| format!("{number}. _ _ ")).collect();
    assert_eq!(game(&format!("1. e4 e5 {blanks}12. Kh1")).status, scanmate::Status::Check);
}
