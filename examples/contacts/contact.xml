<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope">
  <s:Body>
    <contact>
      <name>Example Stores</name>
      <email>buying@example.com</email>
    </contact>
  </s:Body>
</s:Envelope>
