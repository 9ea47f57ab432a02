//! Refuses a PDF page that would take too long to draw. The renderer cannot be stopped once begun.
//!
//! This goes through the page's instructions as the renderer would, into every form, pattern and
//! drawn font each time it is used, and only counts. Work is measured in bytes of instructions.

use std::rc::Rc;

use hayro::hayro_syntax::content::{Instruction, UntypedIter};
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::check_size;
use super::pdf_streams::{self, MAX_PICTURE_BYTES, MAX_STREAM_BYTES};
use crate::finding::error::{Error, Result};

/// The work that a page may take: a few seconds. A page of a hundred hatched diagrams needs a tenth.
const MAX_WORK: u64 = 32 << 20;
/// What entering a form or a pattern costs, however short it is.
const WORK_PER_CALL: u64 = 256;
/// What showing a glyph costs. The densest page of print has a twentieth of what that allows.
const WORK_PER_GLYPH: u64 = 64;
/// Decoding this many pixels is as much work as a byte of instructions.
const PIXELS_PER_WORK: u64 = 16;
/// The renderer nests no deeper, which also ends a form that draws itself.
const MAX_DEPTH: usize = 50;
/// A font's file lies four steps from the font, and no other data farther from what needs it.
const FARTHEST: usize = 5;

/// Checks a page, and gives the size of its own instructions, which the renderer will keep.
pub(super) fn check(page: &Page) -> Result<usize> {
    let mut budget = Budget::default();
    let mut content = Vec::new();
    for stream in streams_in(page.raw().get(b"Contents")) {
        content.extend_from_slice(&budget.instructions(&stream)?);
        content.push(b' ');
        budget.check(content.len() as u64)?;
    }
    budget.run(&content, page.resources())?;
    for annotation in page.raw().get::<Array>(b"Annots").iter().flat_map(Array::iter::<Dict>) {
        let appearance = annotation.get::<Dict>(b"AP").and_then(|states| states.get(b"N"));
        for form in streams_in(appearance) {
            budget.draw(&form, page.resources())?;
        }
    }
    Ok(content.len())
}

/// A stream itself, or those in an array or a dictionary.
fn streams_in(object: Option<Object<'_>>) -> Vec<Stream<'_>> {
    match object {
        Some(Object::Stream(stream)) => vec![stream],
        Some(other) => children(&other).into_iter().filter_map(Object::into_stream).collect(),
        None => Vec::new(),
    }
}

fn children<'a>(object: &Object<'a>) -> Vec<Object<'a>> {
    let values = |dict: &Dict<'a>| dict.keys().filter_map(|key| dict.get(&key)).collect();
    match object {
        Object::Array(array) => array.iter().collect(),
        Object::Dict(dict) => values(dict),
        Object::Stream(stream) => values(stream.dict()),
        _ => Vec::new(),
    }
}

/// The further work that the graphics state brings to each use.
#[derive(Clone, Copy, Default)]
struct Surcharge {
    /// Of a pattern.
    fill: u64,
    stroke: u64,
    /// Of a font whose glyphs are drawings.
    glyph: u64,
}

#[derive(Default)]
struct Budget {
    spent: u64,
    depth: usize,
    unpacked: FxHashMap<ObjectIdentifier, Rc<[u8]>>,
    /// The streams that are known to be of a bearable size.
    measured: FxHashSet<ObjectIdentifier>,
    /// The work of each drawn font's costliest glyph.
    glyphs: FxHashMap<ObjectIdentifier, u64>,
}

impl Budget {
    fn check(&self, more: u64) -> Result<()> {
        if self.spent.saturating_add(more) > MAX_WORK {
            let limit = MAX_WORK >> 20;
            return Err(Error::TooLarge(format!(
                "the page is too complex: with its repetitions, it has over {limit} MiB to draw"
            )));
        }
        Ok(())
    }

    fn spend(&mut self, work: u64) -> Result<()> {
        self.check(work)?;
        self.spent += work;
        Ok(())
    }

    fn instructions(&mut self, stream: &Stream) -> Result<Rc<[u8]>> {
        if let Some(known) = self.unpacked.get(&stream.obj_id()) {
            return Ok(known.clone());
        }
        pdf_streams::check(stream, MAX_WORK as usize)?;
        let content: Rc<[u8]> = stream.decoded_data().unwrap_or_default().into();
        self.unpacked.insert(stream.obj_id(), content.clone());
        Ok(content)
    }

    /// Counts a picture, or a stream of instructions with its own `resources` or the given ones.
    /// Gives the work that it took.
    fn draw<'a>(&mut self, stream: &Stream<'a>, resources: &Resources<'a>) -> Result<u64> {
        let before = self.spent;
        self.spend(WORK_PER_CALL)?;
        if stream.dict().get::<Name>(b"Subtype").is_some_and(|kind| kind.as_str() == "Image") {
            self.picture(stream)?;
            self.measure(Object::Stream(stream.clone()), 0)?;
        } else if self.depth < MAX_DEPTH {
            let content = self.instructions(stream)?;
            let own = stream.dict().get(b"Resources").map(Resources::new);
            self.depth += 1;
            self.run(&content, own.as_ref().unwrap_or(resources))?;
            self.depth -= 1;
        }
        Ok(self.spent - before)
    }

    fn picture(&mut self, picture: &Stream) -> Result<()> {
        let (width, height) = picture_size(picture.dict()).unwrap_or((1, 1));
        check_size(width, height)?;
        self.spend(u64::from(width) * u64::from(height) / PIXELS_PER_WORK)
    }

    /// Checks the size of every stream that an object leads to: fonts, masks, profiles and the like.
    fn measure(&mut self, object: Object, depth: usize) -> Result<()> {
        if let Object::Stream(stream) = &object {
            if !self.measured.insert(stream.obj_id()) {
                return Ok(());
            }
            let size = picture_size(stream.dict());
            if let Some((width, height)) = size {
                check_size(width, height)?;
            }
            let limit = if size.is_some() { MAX_PICTURE_BYTES } else { MAX_STREAM_BYTES };
            pdf_streams::check(stream, limit)?;
        }
        if depth < FARTHEST {
            for child in children(&object) {
                self.spend(1)?;
                self.measure(child, depth + 1)?;
            }
        }
        Ok(())
    }

    fn run<'a>(&mut self, content: &[u8], resources: &Resources<'a>) -> Result<()> {
        self.spend(content.len() as u64)?;
        let mut surcharge = Surcharge::default();
        let mut saved = Vec::new();
        let mut instructions = UntypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            match &**instruction.operator {
                b"q" => saved.push(surcharge),
                b"Q" => surcharge = saved.pop().unwrap_or_default(),
                b"g" | b"rg" | b"k" => surcharge.fill = 0,
                b"G" | b"RG" | b"K" => surcharge.stroke = 0,
                b"f" | b"F" | b"f*" => self.spend(surcharge.fill)?,
                b"S" | b"s" => self.spend(surcharge.stroke)?,
                b"B" | b"B*" | b"b" | b"b*" => self.spend(surcharge.fill + surcharge.stroke)?,
                b"Tj" | b"TJ" | b"'" | b"\"" => {
                    let per_glyph = WORK_PER_GLYPH + surcharge.glyph;
                    self.spend(surcharge.fill + per_glyph * glyph_count(&instruction))?;
                }
                b"BI" => {
                    for operand in instruction.operands() {
                        if let Object::Stream(picture) = operand {
                            self.picture(picture)?;
                            pdf_streams::check(picture, MAX_STREAM_BYTES)?;
                        }
                    }
                }
                _ => self.use_resource(&instruction, resources, &mut surcharge)?,
            }
        }
        Ok(())
    }

    /// Counts an instruction that may name one of the `resources`.
    fn use_resource<'a>(
        &mut self,
        instruction: &Instruction,
        resources: &Resources<'a>,
        surcharge: &mut Surcharge,
    ) -> Result<()> {
        let mut names = instruction.operands().filter_map(|operand| operand.clone().into_name());
        let Some(name) = names.next() else { return Ok(()) };
        let data = match &**instruction.operator {
            b"Do" => {
                if let Some(stream) = resources.get_x_object(&name) {
                    self.draw(&stream, resources)?;
                }
                None
            }
            b"gs" => {
                let mask =
                    resources.get_ext_g_state(&name).and_then(|state| state.get::<Dict>(b"SMask"));
                if let Some(form) = mask.and_then(|mask| mask.get::<Stream>(b"G")) {
                    self.draw(&form, resources)?;
                }
                None
            }
            operator @ (b"scn" | b"SCN") => match resources.get_pattern(&name) {
                Some(Object::Stream(tile)) => {
                    let paint = if operator == b"scn" {
                        &mut surcharge.fill
                    } else {
                        &mut surcharge.stroke
                    };
                    *paint = self.draw(&tile, resources)?;
                    None
                }
                shading => shading,
            },
            b"Tf" => {
                if let Some(font) = resources.get_font(&name) {
                    surcharge.glyph = self.font(font, resources)?;
                }
                None
            }
            b"sh" => resources.get_shading(&name),
            b"cs" | b"CS" => resources.get_color_space(&name),
            _ => None,
        };
        data.map_or(Ok(()), |data| self.measure(data, 0))
    }

    /// Checks a font, and gives the work of its costliest glyph if they are drawings.
    fn font<'a>(&mut self, font: Dict<'a>, resources: &Resources<'a>) -> Result<u64> {
        let id = font.obj_id();
        if let Some(&known) = id.and_then(|id| self.glyphs.get(&id)) {
            return Ok(known);
        }
        let own = font.get(b"Resources").map(Resources::new);
        let mut costliest = 0;
        for glyph in streams_in(font.get(b"CharProcs")) {
            costliest = costliest.max(self.draw(&glyph, own.as_ref().unwrap_or(resources))?);
        }
        for key in ["FontDescriptor", "DescendantFonts", "Encoding", "ToUnicode"] {
            if let Some(part) = font.get(key.as_bytes()) {
                self.measure(part, 1)?;
            }
        }
        self.glyphs.extend(id.map(|id| (id, costliest)));
        Ok(costliest)
    }
}

/// The width and the height, if `dict` is a picture's. An inline picture has short keys.
fn picture_size(dict: &Dict) -> Option<(u32, u32)> {
    let side = |key: &[u8]| dict.get::<u32>(key).or_else(|| dict.get(&key[..1]));
    Some((side(b"Width")?.max(1), side(b"Height")?.max(1)))
}

/// How many glyphs an instruction shows.
fn glyph_count(instruction: &Instruction) -> u64 {
    let length = |object: &Object| match object {
        Object::String(text) => text.as_bytes().len() as u64,
        _ => 0,
    };
    let in_operand =
        |operand: &Object| length(operand) + children(operand).iter().map(length).sum::<u64>();
    instruction.operands().map(in_operand).sum()
}
