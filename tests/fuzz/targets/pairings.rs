//! Any bytes as a list of players or pairings.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = scanmate::Players::parse(bytes);
});
