//! AWS EC2: who is attached to a volume, a security group or a subnet.

use super::xml::{all, find, text};
use super::{MOST_PAGES, Session, Source, Users, aws_credentials, user, wrong_platform};
use crate::inventory::{Question, User};
use crate::net::{Client, Failure, Reply, Tls, encoded, variable};
use aws_credential_types::Credentials;
use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4;
use roxmltree::Node;
use std::collections::BTreeMap;

const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded; charset=utf-8");

pub struct Ec2 {
    source: Source,
    credentials: Credentials,
    default_region: Option<String>,
    clients: BTreeMap<String, Client>,
}

/// Calls in one region.
struct Region<'a> {
    name: &'a str,
    client: &'a Client,
    credentials: &'a Credentials,
}

impl Ec2 {
    pub fn connect(source: &Source) -> Result<Self, Failure> {
        let (credentials, default_region) = aws_credentials::find(source)?;
        Ok(Self { source: source.clone(), credentials, default_region, clients: BTreeMap::new() })
    }
}

impl Session for Ec2 {
    fn ask(&mut self, question: &Question) -> Users {
        let Question::Ec2Users { id, region, account } = question else { return Err(wrong_platform()) };
        let name = Some(region)
            .filter(|region| !region.is_empty())
            .or(self.default_region.as_ref())
            .ok_or("neither the plan nor the source gives a region")?;
        if !self.clients.contains_key(name) {
            let usual =
                || format!("https://ec2.{name}.amazonaws.com{}", if name.starts_with("cn-") { ".cn" } else { "" });
            let url = self
                .source
                .url
                .clone()
                .or_else(|| variable("AWS_ENDPOINT_URL_EC2"))
                .or_else(|| variable("AWS_ENDPOINT_URL"))
                .unwrap_or_else(usual);
            self.clients.insert(name.clone(), self.source.client(&url, Tls::default())?);
        }
        let region = Region { name, client: &self.clients[name], credentials: &self.credentials };
        if id.starts_with("vol-") { region.volume_users(id) } else { region.network_users(id, account) }
    }
}

impl Region<'_> {
    fn call(&self, action: &str, parameters: &str) -> Result<Reply, Failure> {
        let (body, identity) =
            (format!("Action={action}&Version=2016-11-15&{parameters}"), self.credentials.clone().into());
        let unsigned = || Failure::from("the request could not be signed");
        let settings = v4::SigningParams::builder()
            .identity(&identity)
            .region(self.name)
            .name("ec2")
            .time(std::time::SystemTime::now())
            .settings(SigningSettings::default());
        let request = SignableRequest::new(
            "POST",
            format!("{}/", self.client.base),
            [FORM].into_iter(),
            SignableBody::Bytes(body.as_bytes()),
        )
        .map_err(|_| unsigned())?;
        let (signature, _) =
            sign(request, &settings.build().map_err(|_| unsigned())?.into()).map_err(|_| unsigned())?.into_parts();
        let reply = self.client.send("POST", "/", &Vec::from_iter(signature.headers().chain([FORM])), &body)?;
        let is_absent = reply.status == 400
            && reply.xml().is_ok_and(|document| {
                find(document.root(), "Code")
                    .and_then(|code| code.text())
                    .is_some_and(|code| code.ends_with(".NotFound"))
            });
        if is_absent { Err(absent()) } else { reply.ok() }
    }

    /// Reads each item of every page. `set` must be there, so that some other XML does not read as an empty list.
    fn items<T>(
        &self,
        action: &str,
        parameters: &str,
        set: &'static str,
        read: impl Fn(Node<'_, '_>) -> T,
    ) -> Result<Vec<T>, Failure> {
        let (mut found, mut next) = (Vec::new(), String::new());
        for _ in 0..MOST_PAGES {
            let reply = self.call(action, &format!("{parameters}{next}"))?;
            let document = reply.xml()?;
            let list = all(document.root_element(), set).pop().ok_or_else(Failure::unreadable)?;
            found.extend(all(list, "item").into_iter().map(&read));
            match text(document.root_element(), "nextToken") {
                "" => return Ok(found),
                token => next = format!("&NextToken={}", encoded(token)),
            }
        }
        Err(Failure::partial())
    }

    fn volume_users(&self, id: &str) -> Users {
        let attachments = |volume: Node<'_, '_>| -> Vec<User> {
            let attached = all(volume, "attachmentSet/item")
                .into_iter()
                .filter(|attachment| text(*attachment, "status") != "detached");
            attached
                .map(|attachment| match text(attachment, "instanceId") {
                    "" => user("the managed resource", text(attachment, "associatedResource"), &[]),
                    instance => user("instance", &format!("{instance} at {}", text(attachment, "device")), &[instance]),
                })
                .collect()
        };
        self.items(
            "DescribeVolumes",
            &format!("VolumeId.1={id}&IncludeManagedResources=true"),
            "volumeSet",
            attachments,
        )?
        .pop()
        .ok_or_else(absent)
    }

    fn network_users(&self, id: &str, account: &str) -> Users {
        let is_group = id.starts_with("sg-");
        // A filter on an id of another account or region gives an empty list too, so the object is looked up by id first.
        let (action, key, set) = if is_group {
            ("DescribeSecurityGroups", "GroupId", "securityGroupInfo")
        } else {
            ("DescribeSubnets", "SubnetId", "subnetSet")
        };
        let owner = self
            .items(action, &format!("{key}.1={id}"), set, |item| text(item, "ownerId").to_string())?
            .pop()
            .ok_or_else(absent)?;
        if !account.is_empty() && !owner.is_empty() && owner != account {
            return Err("the object belongs to another account than the plan says".into());
        }
        let filter = |name: &str| format!("Filter.1.Name={name}&Filter.1.Value.1={id}&MaxResults=1000");
        let parameters =
            format!("{}&IncludeManagedResources=true", filter(if is_group { "group-id" } else { "subnet-id" }));
        let mut found = self.items("DescribeNetworkInterfaces", &parameters, "networkInterfaceSet", |interface| {
            let (own, instance, description) = (
                text(interface, "networkInterfaceId"),
                text(interface, "attachment/instanceId"),
                text(interface, "description"),
            );
            let detail = [instance, description]
                .into_iter()
                .find(|detail| !detail.is_empty())
                .map(|detail| format!(" ({detail})"));
            // A load balancer's interfaces are described as `ELB` and the end of its ARN, and a NAT gateway's by its id.
            user(
                "network interface",
                &format!("{own}{}", detail.unwrap_or_default()),
                &[own, instance, description.rsplit(' ').next().unwrap_or_default()],
            )
        })?;
        if is_group {
            let citing = self.items(action, &filter("ip-permission.group-id"), set, |group| {
                user("a rule of security group", text(group, "groupId"), &[text(group, "groupId")])
            })?;
            found.extend(citing.into_iter().filter(|group| group.ids != [id]));
        }
        Ok(found)
    }
}

fn absent() -> Failure {
    "it does not know this object, so the account or region may be wrong".into()
}
