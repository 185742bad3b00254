<?xml version="1.0" encoding="UTF-8"?>
<coreProperties xmlns="http://www.enactor.com/core">
    <coreProperty name="Server.BackOffice.URL.Base" value="http://back-office.example:39830"/>
    <coreProperty name="Server.EstateManager.URL.Base" value="http://estate.example:39830"/>
    <coreProperty name="Mailer.URL.Base" value="https://mailer.example"/>
</coreProperties>
