//! vCenter: who uses a storage policy, and which disks a VM has. It speaks SOAP, because the REST API cannot tell a
//! Kubernetes volume from any other disk, and leaves detached volumes out of a policy's users.

use super::source::allow_logout;
use super::xml::{all, children, escaped, find, text};
use super::{MOST_PAGES, Session, Source, Users, user, wrong_platform};
use crate::inventory::{Question, User};
use crate::net::{Client, Failure, Reply, Tls};
use roxmltree::Node;

/// The path and namespace of each of the three services.
type Service = (&'static str, &'static str);
const VIM: Service = ("/sdk", "vim25");
const POLICIES: Service = ("/pbm", "pbm");
const VOLUMES: Service = ("/vsanHealth", "vsan");

pub struct Vsphere {
    client: Client,
    version: String,
    cookie: Option<String>,
    session_manager: String,
    property_collector: String,
}

struct Disk {
    key: String,
    uuid: String,
    file: String,
    /// Empty unless it is a first-class disk.
    volume_id: String,
}

fn this(kind: &str, value: &str) -> String {
    format!("<_this type=\"{kind}\">{}</_this>", escaped(value))
}

fn fault(name: &str) -> Failure {
    match name.trim_end_matches("Fault") {
        "InvalidLogin" | "NotAuthenticated" => "it refused the credentials".into(),
        "NoPermission" => "these credentials are forbidden to read this".into(),
        "ManagedObjectNotFound" => "it does not know this object, so it may be the wrong vCenter".into(),
        other => Failure(format!("it answered with the fault {}", crate::hazards::words::clip(other, 40))),
    }
}

/// `xsi:type`, whatever prefix the server has chosen.
fn type_of<'a>(node: Node<'a, '_>) -> &'a str {
    let name = node.attribute(("http://www.w3.org/2001/XMLSchema-instance", "type")).unwrap_or_default();
    name.rsplit(':').next().unwrap_or(name)
}

impl Vsphere {
    pub fn connect(source: &Source) -> Result<Self, Failure> {
        let (username, password) = source.login("VSPHERE_USER", "VSPHERE_PASSWORD")?;
        let client = source
            .client(source.url_or("VSPHERE_SERVER")?.trim_end_matches('/').trim_end_matches("/sdk"), Tls::default())?;
        let mut own = Self {
            client,
            version: "6.5".into(),
            cookie: None,
            session_manager: String::new(),
            property_collector: String::new(),
        };
        let content =
            own.call(VIM, "RetrieveServiceContent", &this("ServiceInstance", "ServiceInstance"), |response| {
                Ok(["returnval/sessionManager", "returnval/propertyCollector", "returnval/about/apiVersion"]
                    .map(|path| text(response, path).to_string()))
            })?;
        [own.session_manager, own.property_collector, own.version] = content;
        let login = format!(
            "{}<userName>{}</userName><password>{}</password>",
            this("SessionManager", &own.session_manager),
            escaped(&username),
            escaped(&password)
        );
        let reply = own.send(VIM, "Login", &login)?;
        let cookies = reply
            .headers
            .get_all("set-cookie")
            .iter()
            .filter_map(|cookie| cookie.to_str().ok()?.split(';').next()?.strip_prefix("vmware_soap_session="));
        let cookie = cookies.into_iter().next().ok_or_else(Failure::unreadable)?;
        own.client.headers.push(("Cookie", format!("vmware_soap_session={cookie}")));
        own.cookie = Some(cookie.trim_matches('"').into());
        Ok(own)
    }

    fn send(&self, (path, namespace): Service, operation: &str, arguments: &str) -> Result<Reply, Failure> {
        let cookie = self.cookie.as_ref().filter(|_| path == POLICIES.0);
        let header = cookie
            .map(|cookie| format!("<s:Header><vcSessionCookie>{}</vcSessionCookie></s:Header>", escaped(cookie)))
            .unwrap_or_default();
        let envelope = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?><s:Envelope xmlns:s=\"http://schemas.xmlsoap.org/soap/envelope/\">{header}\
             <s:Body><{operation} xmlns=\"urn:{namespace}\">{arguments}</{operation}></s:Body></s:Envelope>"
        );
        let action = format!("urn:{namespace}/{}", self.version);
        let reply = self.client.send(
            "POST",
            path,
            &[("Content-Type", "text/xml; charset=utf-8"), ("SOAPAction", &action)],
            &envelope,
        )?;
        let detail = (reply.status == 500).then(|| reply.xml().ok()).flatten().and_then(|document| {
            Some(fault(find(document.root(), "detail")?.first_element_child()?.tag_name().name()))
        });
        detail.map_or_else(|| reply.ok(), Err)
    }

    fn call<T>(
        &self,
        service: Service,
        operation: &str,
        arguments: &str,
        read: impl FnOnce(Node<'_, '_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let reply = self.send(service, operation, arguments)?;
        read(find(reply.xml()?.root(), &format!("{operation}Response")).ok_or_else(Failure::unreadable)?)
    }

    /// Reads one property of a VM.
    fn property<T>(&self, vm: &str, name: &str, read: impl Fn(Node<'_, '_>) -> T) -> Result<T, Failure> {
        let collector = this("PropertyCollector", &self.property_collector);
        let wanted = format!(
            "<propSet><type>VirtualMachine</type><pathSet>{name}</pathSet></propSet><objectSet><obj type=\"VirtualMachine\">{}</obj></objectSet>",
            escaped(vm)
        );
        let (mut operation, mut arguments) =
            ("RetrievePropertiesEx", format!("{collector}<specSet>{wanted}</specSet><options/>"));
        for _ in 0..MOST_PAGES {
            let (value, token) = self.call(VIM, operation, &arguments, |response| {
                // Without a session or the right, the reply is still 200, with this in the place of the value.
                if let Some(missing) = find(response, "missingSet") {
                    return Err(fault(
                        all(missing, "fault/fault").first().map_or("NoPermission", |inner| type_of(*inner)),
                    ));
                }
                Ok((
                    all(response, "returnval/objects/propSet/val").first().map(|value| read(*value)),
                    text(response, "returnval/token").to_string(),
                ))
            })?;
            match value {
                Some(value) => return Ok(value),
                None if token.is_empty() => break,
                None => {
                    (operation, arguments) =
                        ("ContinueRetrievePropertiesEx", format!("{collector}<token>{}</token>", escaped(&token)))
                }
            }
        }
        Err(Failure::partial())
    }

    fn disks(&self, vm: &str) -> Result<Vec<Disk>, Failure> {
        self.property(vm, "config.hardware.device", |devices| {
            let disks = devices.children().filter(|device| type_of(*device) == "VirtualDisk");
            disks
                .map(|disk| {
                    let [key, uuid, file, volume_id] = ["key", "backing/uuid", "backing/fileName", "vDiskId/id"]
                        .map(|path| text(disk, path).to_string());
                    Disk { key, uuid, file, volume_id }
                })
                .collect()
        })
    }

    /// What Kubernetes calls a first-class disk. That only adds to a name, so a failure here is not the question's.
    fn kubernetes_name(&self, volume_id: &str) -> Option<String> {
        let arguments = format!(
            "{}<filter><volumeIds><id>{}</id></volumeIds></filter>",
            this("CnsVolumeManager", "cns-volume-manager"),
            escaped(volume_id)
        );
        let read = |response: Node<'_, '_>| {
            let volume =
                all(response, "returnval/volumes").into_iter().find(|volume| text(*volume, "volumeId/id") == volume_id);
            Ok(volume.map(|volume| {
                let claim = all(volume, "metadata/entityMetadata")
                    .into_iter()
                    .find(|entity| text(*entity, "entityType") == "PERSISTENT_VOLUME_CLAIM");
                let claim =
                    claim.map(|claim| format!(" of claim {}/{}", text(claim, "namespace"), text(claim, "entityName")));
                format!("Kubernetes volume {}{}", text(volume, "name"), claim.unwrap_or_default())
            }))
        };
        (!volume_id.is_empty()).then(|| self.call(VOLUMES, "CnsQueryVolume", &arguments, read).ok()).flatten().flatten()
    }

    fn disk_user(&self, disk: &Disk) -> User {
        let volume = self.kubernetes_name(&disk.volume_id).map(|name| format!(" ({name})"));
        user("disk", &format!("{}{}", disk.file, volume.unwrap_or_default()), &[&disk.uuid])
    }

    fn policy_users(&self, id: &str) -> Users {
        let content = this("PbmServiceInstance", "ServiceInstance");
        let manager = self.call(POLICIES, "PbmRetrieveServiceContent", &content, |response| {
            Ok(this("PbmProfileProfileManager", text(response, "returnval/profileManager")))
        })?;
        let entities = self.call(
            POLICIES,
            "PbmQueryAssociatedEntities",
            &format!("{manager}<profiles><uniqueId>{id}</uniqueId></profiles>"),
            |response| {
                let entity = |result: Node<'_, '_>| match children(result, "fault").next() {
                    Some(_) => Err(Failure::partial()),
                    None => Ok((text(result, "object/objectType").to_string(), text(result, "object/key").to_string())),
                };
                children(response, "returnval").map(entity).collect::<Result<Vec<_>, _>>()
            },
        )?;
        // A vCenter that has never heard of the policy lists no users for it either.
        let profile = format!("{manager}<profileIds><uniqueId>{id}</uniqueId></profileIds>");
        if entities.is_empty()
            && !self.call(POLICIES, "PbmRetrieveContent", &profile, |response| {
                Ok(children(response, "returnval").next().is_some())
            })?
        {
            return Err(fault("ManagedObjectNotFound"));
        }
        // Names cost a call each, and past the first few nobody reads them.
        Ok(entities.iter().enumerate().map(|(at, (kind, key))| self.entity_user(kind, key, at < 25)).collect())
    }

    fn entity_user(&self, kind: &str, key: &str, look_up: bool) -> User {
        let (vm, device) = key.split_once(':').unwrap_or((key, ""));
        let name = || {
            look_up
                .then(|| self.property(vm, "name", |name| format!("{} ({vm})", name.text().unwrap_or_default())).ok())
                .flatten()
                .unwrap_or_else(|| vm.into())
        };
        match kind {
            "virtualMachine" => user("VM", &name(), &[vm]),
            "virtualDiskId" => {
                let disk = look_up
                    .then(|| self.disks(vm).ok())
                    .flatten()
                    .and_then(|disks| disks.into_iter().find(|disk| disk.key == device));
                let volume =
                    disk.and_then(|disk| self.kubernetes_name(&disk.volume_id)).map(|name| format!(", {name}"));
                user("disk", &format!("{device} of VM {}{}", name(), volume.unwrap_or_default()), &[vm])
            }
            "virtualDiskUUID" => look_up
                .then(|| self.kubernetes_name(key))
                .flatten()
                .map_or_else(|| user("first-class disk", key, &[key]), |name| User { name, ids: vec![key.into()] }),
            other => user(other, key, &[key]),
        }
    }
}

impl Session for Vsphere {
    fn ask(&mut self, question: &Question) -> Users {
        match question {
            Question::PolicyUsers { id } => self.policy_users(id),
            Question::VmDisks { vm } => Ok(self.disks(vm)?.iter().map(|disk| self.disk_user(disk)).collect()),
            _ => Err(wrong_platform()),
        }
    }

    fn volume_id(&mut self, vm: &str, uuid: &str) -> Result<Option<String>, Failure> {
        Ok(self
            .disks(vm)?
            .into_iter()
            .find(|disk| disk.uuid.eq_ignore_ascii_case(uuid))
            .map(|disk| disk.volume_id)
            .filter(|id| !id.is_empty()))
    }
}

impl Drop for Vsphere {
    fn drop(&mut self) {
        if self.cookie.is_some() {
            allow_logout(&mut self.client);
            _ = self.send(VIM, "Logout", &this("SessionManager", &self.session_manager));
        }
    }
}
