//! Decides who may use the page.

use std::net::{IpAddr, SocketAddr};

pub struct Guard {
    port: u16,
    /// Set when other machines can connect; every request must then show it.
    token: Option<String>,
}

/// The headers of a request that say who sent it.
pub struct Credentials<'a> {
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub fetch_site: Option<&'a str>,
    pub cookie: Option<&'a str>,
    /// The token in the address, on a first visit.
    pub token: Option<&'a str>,
}

impl Guard {
    pub fn new(port: u16, is_shared: bool) -> Result<Self, getrandom::Error> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)?;
        Ok(Self { port, token: is_shared.then(|| hex::encode(secret)) })
    }

    pub fn address(&self, ip: IpAddr) -> String {
        format!(
            "http://{}/{}",
            SocketAddr::new(ip, self.port),
            self.token.as_ref().map(|token| format!("?token={token}")).unwrap_or_default()
        )
    }

    /// The cookie that spares later requests the token.
    pub fn cookie(&self) -> Option<String> {
        self.token
            .as_ref()
            .map(|token| format!("scanmate{}={token}; HttpOnly; SameSite=Lax; Path=/", self.port))
    }

    /// Why a request is refused, if it is.
    pub fn objection(&self, from: &Credentials) -> Option<&'static str> {
        // A name other than localhost may have been pointed at this machine by another site.
        // The port may be any, since a tunnel such as `ssh -L` has its own.
        let is_ours = |host: &str| {
            let name = match host.rsplit_once(':') {
                Some((name, port)) if port.parse::<u16>().is_ok() => name,
                _ => host,
            };
            let address = name.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>();
            name == "localhost" || address.is_ok_and(|ip| ip.is_loopback() || self.token.is_some())
        };
        let Some(host) = from.host.filter(|host| is_ours(host)) else {
            return Some("this page answers only at the address that scanmate printed");
        };
        if from.origin.is_some_and(|origin| origin.strip_prefix("http://") != Some(host))
            || matches!(from.fetch_site, Some("cross-site" | "same-site"))
        {
            return Some("requests from other sites are refused");
        }
        let token = self.token.as_ref()?;
        let cookies = from
            .cookie
            .into_iter()
            .flat_map(|cookies| cookies.split(';'))
            .filter_map(|cookie| Some(cookie.split_once('=')?.1));
        // BLAKE3 hashes compare in constant time.
        let is_shown = cookies
            .chain(from.token)
            .any(|shown| blake3::hash(shown.as_bytes()) == blake3::hash(token.as_bytes()));
        (!is_shown).then_some("open the address with the token that scanmate printed")
    }
}
