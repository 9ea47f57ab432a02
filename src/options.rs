#[derive(Default)]
pub struct Options { pub rotation: Option<u8>, pub bottom: Option<shakmaty::Color>, pub turn: Option<shakmaty::Color> }
