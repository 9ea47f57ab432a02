//! Decodes the strips of a TIFF in the fax codings before Group 4, which the `tiff` crate lacks.

use hayro_ccitt::{DecodeSettings, Decoder, DecoderContext, EncodingMode};

/// The TIFF compression that is Group 3 without end-of-line codes, each row starting on a byte.
pub(super) const MODIFIED_HUFFMAN: u32 = 2;
pub(super) const GROUP_3: u32 = 3;

/// Collects rows as bytes: 255 in the runs that the coding calls white, and 0 in the black ones.
pub(super) struct Rows {
    settings: DecodeSettings,
    pub tones: Vec<u8>,
}

impl Rows {
    pub fn new(width: u32, compression: u32, is_two_dimensional: bool) -> Self {
        let encoding =
            if is_two_dimensional { EncodingMode::Group3_2D } else { EncodingMode::Group3_1D };
        let settings = DecodeSettings {
            columns: width,
            rows: 0,
            end_of_block: true,
            end_of_line: compression == GROUP_3,
            rows_are_byte_aligned: compression == MODIFIED_HUFFMAN,
            encoding,
            strict: false,
        };
        Self { settings, tones: Vec::new() }
    }

    pub fn add_strip(&mut self, strip: &[u8], rows: u32) -> hayro_ccitt::Result<()> {
        let mut context = DecoderContext::new(DecodeSettings { rows, ..self.settings });
        hayro_ccitt::decode(strip, self, &mut context).map(drop)
    }
}

impl Decoder for Rows {
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.tones.len();
        let mut tone = u8::MAX;
        for &end in changes.iter().chain([&self.settings.columns]) {
            self.tones.resize(start + end as usize, tone);
            tone = !tone;
        }
    }
}
