import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;

/** JNDI must log in to a real LDAP server, and read an entry of fixtures/ldap.ldif. */
public class Lookup {
    public static void main(String[] args) throws Exception {
        Hashtable<String, String> settings = new Hashtable<>();
        settings.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
        settings.put(Context.PROVIDER_URL, System.getenv("LDAP_URL"));
        settings.put(Context.SECURITY_PRINCIPAL, System.getenv("LDAP_BIND_DN"));
        settings.put(Context.SECURITY_CREDENTIALS, System.getenv("LDAP_PASSWORD"));

        DirContext directory = new InitialDirContext(settings);
        String entry = "uid=ana," + System.getenv("LDAP_BASE_DN");
        Object mail = directory.getAttributes(entry).get("mail").get();
        directory.close();

        assert mail.equals("ana@example.org") : mail;
    }
}
