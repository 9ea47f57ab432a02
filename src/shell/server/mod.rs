//! `scanmate review`: a local web page for settling doubts, served by the binary itself.

mod assets;
mod guard;
mod http;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use self::guard::Guard;
use crate::shell::review::Session;

pub struct Server {
    listener: TcpListener,
    bound: SocketAddr,
    guard: Guard,
}

impl Server {
    /// With `listen`, other machines may connect if they have the token.
    pub fn bind(listen: Option<SocketAddr>) -> io::Result<Self> {
        let listener = TcpListener::bind(listen.unwrap_or((Ipv4Addr::LOCALHOST, 0).into()))?;
        let bound = listener.local_addr()?;
        let guard = Guard::new(bound.port(), listen.is_some())
            .map_err(|error| io::Error::other(format!("no token can be made: {error}")))?;
        Ok(Self { listener, bound, guard })
    }

    /// The page's address on this machine.
    pub fn address(&self) -> String {
        self.address_or(Some(Ipv4Addr::LOCALHOST.into()))
    }

    /// Its address for other machines.
    pub fn address_in_network(&self) -> String {
        self.address_or(network_address())
    }

    fn address_or(&self, host: Option<IpAddr>) -> String {
        let own = self.bound.ip();
        self.guard.address(host.filter(|_| own.is_unspecified()).unwrap_or(own))
    }

    /// Serves until the process is ended.
    pub fn run(self, session: Arc<Session>) -> io::Result<()> {
        http::serve(self.listener, self.guard, session)
    }
}

/// This machine's address on its local network.
fn network_address() -> Option<IpAddr> {
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().map(|interface| interface.ip());
    addresses
        .filter(|address| address.is_ipv4() && !address.is_loopback())
        .min_by_key(|address| !address.to_string().starts_with("192.168."))
}
