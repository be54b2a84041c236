//! Cloud Director: what a VDC contains.

use super::source::allow_logout;
use super::{MOST_PAGES, Session, Source, Users, user, wrong_platform};
use crate::inventory::{Question, User};
use crate::net::{Client, Failure, Tls, encoded, variable};
use base64::Engine;
use serde::Deserialize;

const JSON: (&str, &str) = ("Accept", "application/json;version=37.0");
const XML: (&str, &str) = ("Accept", "application/*+xml;version=37.0");

/// What a person calls it, its query type for a tenant and for a system administrator, and any further filter.
const QUERIES: [(&str, &str, &str, &str); 7] = [
    ("vApp", "vApp", "adminVApp", ""),
    ("VM", "vm", "adminVM", ";isVAppTemplate==false"),
    ("disk", "disk", "adminDisk", ""),
    ("network", "orgVdcNetwork", "orgVdcNetwork", ""),
    ("edge gateway", "edgeGateway", "edgeGateway", ""),
    ("template", "vAppTemplate", "adminVAppTemplate", ""),
    ("media", "media", "adminMedia", ""),
];

pub struct Director {
    client: Client,
    is_system: bool,
    /// The session that was opened here, and so is closed here.
    session: Option<String>,
}

#[derive(Deserialize)]
struct Entity {
    id: String,
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    result_total: usize,
    values: Vec<Entity>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
}

impl Director {
    pub fn connect(source: &Source) -> Result<Self, Failure> {
        let mut client =
            source.client(source.url_or("VCD_URL")?.trim_end_matches('/').trim_end_matches("/api"), Tls::default())?;
        let org = source
            .org
            .clone()
            .or_else(|| variable("VCD_SYS_ORG"))
            .or_else(|| variable("VCD_ORG"))
            .unwrap_or_else(|| "System".into());
        let is_system = org.eq_ignore_ascii_case("system");
        let usual = |name| variable(name).filter(|_| !source.names_a_password());
        let (token, session) = if let Some(api_token) = source.token()?.or_else(|| usual("VCD_API_TOKEN")) {
            let path = if is_system {
                "/oauth/provider/token".into()
            } else {
                format!("/oauth/tenant/{}/token", encoded(&org))
            };
            let headers = [("Accept", "application/json"), ("Content-Type", "application/x-www-form-urlencoded")];
            let grant: Grant = client
                .send(
                    "POST",
                    &path,
                    &headers,
                    &format!("grant_type=refresh_token&refresh_token={}", encoded(&api_token)),
                )?
                .ok()?
                .json()?;
            (grant.access_token, Some("current".into()))
        } else if let Some(bearer) = usual("VCD_TOKEN") {
            (bearer, None)
        } else {
            let (username, password) = source.login("VCD_USER", "VCD_PASSWORD")?;
            let basic =
                format!("Basic {}", base64::prelude::BASE64_STANDARD.encode(format!("{username}@{org}:{password}")));
            let path = if is_system { "/cloudapi/1.0.0/sessions/provider" } else { "/cloudapi/1.0.0/sessions" };
            let reply = client.send("POST", path, &[JSON, ("Authorization", &basic)], "")?.ok()?;
            let token = reply.header("x-vmware-vcloud-access-token").ok_or_else(Failure::unreadable)?;
            (token.into(), Some(reply.json::<Entity>().map_or_else(|_| "current".into(), |session| session.id)))
        };
        client.headers.push(("Authorization", format!("Bearer {token}")));
        Ok(Self { client, is_system, session })
    }

    /// Reads pages until they add up to the total that the server gives.
    fn paged(&self, page: impl Fn(usize) -> Result<(usize, Vec<User>), Failure>) -> Users {
        let mut found = Vec::new();
        for number in 1..=MOST_PAGES {
            let (total, more) = page(number)?;
            let before = found.len();
            found.extend(more);
            if found.len() >= total {
                return Ok(found);
            } else if found.len() == before {
                break;
            }
        }
        Err(Failure::partial())
    }

    fn records(&self, noun: &str, kind: &str, filter: &str) -> Users {
        self.paged(|number| {
            let reply = self
                .client
                .send(
                    "GET",
                    &format!(
                        "/api/query?type={kind}&format=records&page={number}&pageSize=128&filter={}",
                        encoded(filter)
                    ),
                    &[XML],
                    "",
                )?
                .ok()?;
            let document = reply.xml()?;
            let total = document
                .root_element()
                .attribute("total")
                .and_then(|total| total.parse().ok())
                .ok_or_else(Failure::unreadable)?;
            let records =
                document.root_element().children().filter(|record| record.tag_name().name().ends_with("Record"));
            Ok((
                total,
                records
                    .map(|record| {
                        user(
                            noun,
                            record.attribute("name").unwrap_or_default(),
                            &[uuid(record.attribute("href").unwrap_or_default())],
                        )
                    })
                    .collect(),
            ))
        })
    }

    fn nsxt(&self, noun: &str, collection: &str, id: &str) -> Users {
        self.paged(|number| {
            let path = format!(
                "/cloudapi/1.0.0/{collection}?page={number}&pageSize=128&filter={}",
                encoded(&format!("ownerRef.id=={id}"))
            );
            let page: Page = self.client.send("GET", &path, &[JSON], "")?.ok()?.json()?;
            Ok((
                page.result_total,
                page.values.iter().map(|entity| user(noun, &entity.name, &[uuid(&entity.id)])).collect(),
            ))
        })
    }
}

/// The UUID that ends a URN or a link such as `…/vApp/vm-UUID`.
fn uuid(reference: &str) -> &str {
    let last = reference.rsplit(['/', ':']).next().unwrap_or(reference);
    last.get(last.len().saturating_sub(36)..).unwrap_or(last)
}

impl Session for Director {
    fn ask(&mut self, question: &Question) -> Users {
        let Question::VdcContents { id } = question else { return Err(wrong_platform()) };
        let mut found = Vec::new();
        for (noun, tenant, admin, filter) in QUERIES {
            found.extend(self.records(
                noun,
                if self.is_system { admin } else { tenant },
                &format!("vdc=={id}{filter}"),
            )?);
        }
        found.extend(
            [self.nsxt("edge gateway", "edgeGateways", id)?, self.nsxt("network", "orgVdcNetworks", id)?].concat(),
        );
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|user| user.ids.is_empty() || seen.insert(user.ids.clone()));
        // Queries about a VDC that is not here, or that these credentials cannot see, come back empty too.
        match self.client.send("GET", &format!("/api/vdc/{}", uuid(id)), &[XML], "").and_then(|reply| reply.ok()) {
            Err(failure) if found.is_empty() => Err(failure),
            _ => Ok(found),
        }
    }
}

impl Drop for Director {
    fn drop(&mut self) {
        if let Some(session) = &self.session {
            allow_logout(&mut self.client);
            _ = self.client.send(
                "DELETE",
                &format!("/cloudapi/1.0.0/sessions/{}", encoded(session).replace("%3A", ":")),
                &[JSON],
                "",
            );
        }
    }
}
