//! `--paste` and `--copy`: the system's clipboard.

use std::ffi::OsString;
use std::io::{self, Cursor};

use arboard::{Clipboard, ImageData};
use image::{ImageFormat, RgbaImage};

use super::exit::Stop;
use crate::Input;

/// The name by which pasted content is reported.
const NAME: &str = "clipboard";

/// The files, the picture or the text on the clipboard.
pub fn paste() -> Result<Vec<Input>, Stop> {
    let mut clipboard = Clipboard::new().map_err(failure)?;
    // A copied file also has its icon and its name there, and a copied picture its address.
    let mut paths = clipboard.get().file_list().unwrap_or_default();
    paths.retain(|path| path.exists());
    if !paths.is_empty() {
        return Ok(Input::expand(paths.into_iter().map(Input::path)));
    }
    let content = match clipboard.get_image() {
        Ok(picture) => png_of(picture).map_err(|error| Stop::failure(NAME, error))?,
        Err(_) => match clipboard.get_text() {
            Ok(text) if !text.trim().is_empty() => text.into_bytes(),
            Ok(_) | Err(arboard::Error::ContentNotAvailable) => {
                let cause = io::Error::other("it holds no picture, text or file");
                return Err(Stop::failure(NAME, cause));
            }
            Err(error) => return Err(failure(error)),
        },
    };
    Ok(vec![Input::bytes(NAME, content)])
}

fn png_of(ImageData { width, height, bytes }: ImageData) -> io::Result<Vec<u8>> {
    let picture = RgbaImage::from_raw(width as u32, height as u32, bytes.into_owned())
        .ok_or_else(|| io::Error::other("its picture is damaged"))?;
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(png.into_inner())
}

fn failure(error: arboard::Error) -> Stop {
    let cause = match error {
        arboard::Error::Unknown { description } => description,
        other => other.to_string(),
    };
    Stop::failure(NAME, io::Error::other(format!("it cannot be reached: {cause}")))
}

/// Puts `text` on the clipboard, where it stays after the command has ended.
#[cfg(any(windows, target_os = "macos"))]
pub fn copy(text: &str, _program: &[OsString]) -> Result<(), Stop> {
    Clipboard::new().and_then(|mut clipboard| clipboard.set_text(text)).map_err(failure)
}

#[cfg(not(any(windows, target_os = "macos")))]
pub use self::holder::{HOLD, copy, hold};

/// X11 keeps no clipboard: it asks the program that has copied. So a second process stays behind
/// to answer, until something else is copied.
#[cfg(not(any(windows, target_os = "macos")))]
mod holder {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use arboard::SetExtLinux;

    use super::*;

    /// The argument that makes the command that process.
    pub const HOLD: &str = "--hold-clipboard";
    /// What it answers once it has the clipboard. Anything else is the cause of a failure.
    const READY: &str = "ready";

    /// Puts `text` on the clipboard. `program` and its arguments start this command again.
    pub fn copy(text: &str, program: &[OsString]) -> Result<(), Stop> {
        let answer = start(text, program).map_err(|error| Stop::failure(NAME, error))?;
        if answer == READY {
            return Ok(());
        }
        Err(failure(arboard::Error::Unknown { description: answer }))
    }

    fn start(text: &str, program: &[OsString]) -> io::Result<String> {
        let mut holder = Command::new(&program[0])
            .args(&program[1..])
            .arg(HOLD)
            // Neither Ctrl-C nor closing the terminal ends it.
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        if let Some(mut input) = holder.stdin.take() {
            input.write_all(text.as_bytes())?;
        }
        let answer = holder.stdout.take().and_then(|output| BufReader::new(output).lines().next());
        std::thread::spawn(move || holder.wait());
        answer.unwrap_or_else(|| Err(io::Error::other("no process could be left to hold it")))
    }

    /// Holds standard input on the clipboard.
    pub fn hold() -> Result<(), Stop> {
        let text = io::read_to_string(io::stdin()).map_err(|error| Stop::failure(NAME, error))?;
        let taken = Clipboard::new().and_then(|mut own| own.set_text(&text).map(|()| own));
        match &taken {
            Ok(_) => println!("{READY}"),
            Err(arboard::Error::Unknown { description }) => println!("{description}"),
            Err(error) => println!("{error}"),
        }
        taken.and_then(|mut own| own.set().wait().text(text)).map_err(failure)
    }
}
