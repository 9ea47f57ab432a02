pub const DEFAULT_STORE: &str = "scanmate.db";
pub fn serve(_:&scanmate::Scanner,_:scanmate::Batch,_:&scanmate::Store,_:Option<std::net::SocketAddr>,_:bool)->Result<crate::cli::Exit,crate::cli::Stop>{unimplemented!()}
