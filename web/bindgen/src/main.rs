//! `scanmate-bindgen MODULE.wasm DIR NAME` writes the module and its JavaScript bindings to a folder.
//!
//! It spares `web/build` the installation of the one `wasm-bindgen` command whose version fits.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder, name] = &arguments[..] else {
        return Err("usage: scanmate-bindgen MODULE.wasm DIR NAME".into());
    };
    Bindgen::new()
        .input_path(module)
        .out_name(&name.to_string_lossy())
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    Ok(())
}
