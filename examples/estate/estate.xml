<?xml version="1.0" encoding="UTF-8"?>
<core:processConnections xmlns:core="http://www.enactor.com/core" xmlns:tools="http://www.enactor.com/tools">
    <core:processes>
        <core:connectedApplication>
            <core:name>Till</core:name>
            <core:processId>Till</core:processId>
            <core:hostId>POS</core:hostId>
            <core:connectedApplicationProcessMetaData>
                <core:inputs>
                    <core:input>Prices</core:input>
                </core:inputs>
                <core:outputs>
                    <core:output>Sales</core:output>
                </core:outputs>
            </core:connectedApplicationProcessMetaData>
            <core:uiSettings xsi:type="tools:ConnectedProcessEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>700</core:x>
                    <core:y>60</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:connectedApplication>
        <core:queueConnector>
            <core:name>Till to back office</core:name>
            <core:processId>TillUp</core:processId>
            <core:hostId>POS</core:hostId>
            <core:queueConnectorMetaData>
                <core:pollInterval>1000</core:pollInterval>
                <core:batchSize>50</core:batchSize>
            </core:queueConnectorMetaData>
            <core:uiSettings xsi:type="tools:QueueConnectorEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>1030</core:x>
                    <core:y>260</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:queueConnector>
        <core:queueConnector>
            <core:name>Back office to estate</core:name>
            <core:processId>StoreUp</core:processId>
            <core:hostId>BACK_OFFICE</core:hostId>
            <core:queueConnectorMetaData>
                <core:pollInterval>1000</core:pollInterval>
                <core:batchSize>50</core:batchSize>
            </core:queueConnectorMetaData>
            <core:uiSettings xsi:type="tools:QueueConnectorEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>370</core:x>
                    <core:y>260</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:queueConnector>
        <core:connectedApplication>
            <core:name>Sales ledger</core:name>
            <core:processId>Ledger</core:processId>
            <core:hostId>#{getConfigValue('DeviceType.EstateManager','ESTATE_MANAGER')}</core:hostId>
            <core:connectedApplicationProcessMetaData>
                <core:inputs>
                    <core:input>Sales</core:input>
                </core:inputs>
                <core:outputs>
                    <core:output>Receipts</core:output>
                </core:outputs>
            </core:connectedApplicationProcessMetaData>
            <core:uiSettings xsi:type="tools:ConnectedProcessEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>700</core:x>
                    <core:y>420</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:connectedApplication>
        <core:connectedApplication>
            <core:name>Pricing</core:name>
            <core:processId>Pricing</core:processId>
            <core:hostId>#{getConfigValue('DeviceType.EstateManager','ESTATE_MANAGER')}</core:hostId>
            <core:connectedApplicationProcessMetaData>
                <core:inputs/>
                <core:outputs>
                    <core:output>Prices</core:output>
                </core:outputs>
            </core:connectedApplicationProcessMetaData>
            <core:uiSettings xsi:type="tools:ConnectedProcessEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>40</core:x>
                    <core:y>60</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:connectedApplication>
    </core:processes>
    <core:queues>
        <core:queue>
            <core:queueDescription>Sales that are still on the till</core:queueDescription>
            <core:queueId>TillSales</core:queueId>
            <core:queueName>PosTransactions</core:queueName>
            <core:metaData>
                <core:inputConnectionProviders>
                    <core:provider>LocalJDBC</core:provider>
                </core:inputConnectionProviders>
                <core:outputConnectionProviders>
                    <core:provider>LocalJDBC</core:provider>
                </core:outputConnectionProviders>
            </core:metaData>
            <core:uiSettings xsi:type="tools:QueueEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>1030</core:x>
                    <core:y>100</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:queue>
        <core:queue>
            <core:queueDescription>Sales that have reached the back office</core:queueDescription>
            <core:queueId>StoreSales</core:queueId>
            <core:queueName>StoreTransactions</core:queueName>
            <core:metaData>
                <core:inputConnectionProviders>
                    <core:provider>HttpBackOffice</core:provider>
                </core:inputConnectionProviders>
                <core:outputConnectionProviders>
                    <core:provider>LocalJDBC</core:provider>
                </core:outputConnectionProviders>
            </core:metaData>
            <core:uiSettings xsi:type="tools:QueueEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>700</core:x>
                    <core:y>260</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:queue>
        <core:queue>
            <core:queueDescription>Sales of every store</core:queueDescription>
            <core:queueId>EstateSales</core:queueId>
            <core:queueName>ServerTransactions</core:queueName>
            <core:metaData>
                <core:inputConnectionProviders>
                    <core:provider>HttpEstateManager</core:provider>
                </core:inputConnectionProviders>
                <core:outputConnectionProviders>
                    <core:provider>LocalJDBC</core:provider>
                </core:outputConnectionProviders>
            </core:metaData>
            <core:uiSettings xsi:type="tools:QueueEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>370</core:x>
                    <core:y>460</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:queue>
        <core:queue>
            <core:queueDescription>New prices, for one store to fetch</core:queueDescription>
            <core:queueId>StorePrices</core:queueId>
            <core:queueName>Prices(#{storeId})</core:queueName>
            <core:variables>
                <core:variable>
                    <core:name>storeId</core:name>
                    <core:type>String</core:type>
                </core:variable>
            </core:variables>
            <core:metaData>
                <core:inputConnectionProviders>
                    <core:provider>LocalJDBC</core:provider>
                </core:inputConnectionProviders>
                <core:outputConnectionProviders>
                    <core:provider>HttpEstateManager</core:provider>
                </core:outputConnectionProviders>
            </core:metaData>
            <core:uiSettings xsi:type="tools:QueueEditorSettings" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:constraint xsi:type="core:UIPositionConstraint">
                    <core:x>370</core:x>
                    <core:y>100</core:y>
                </core:constraint>
            </core:uiSettings>
        </core:queue>
    </core:queues>
    <core:webServices>
        <core:webServiceGroup>
            <core:name>Customer services</core:name>
            <core:webService>
                <core:serviceId>ReceiptMailer</core:serviceId>
                <core:name>Receipt mailer</core:name>
                <core:uiSettings xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                    <core:constraint xsi:type="core:UIPositionConstraint">
                        <core:x>1030</core:x>
                        <core:y>460</core:y>
                    </core:constraint>
                </core:uiSettings>
            </core:webService>
        </core:webServiceGroup>
    </core:webServices>
    <core:connections>
        <core:processConnection>
            <core:connectionId>1</core:connectionId>
            <core:fromId>Till</core:fromId>
            <core:fromOutputId>Sales</core:fromOutputId>
            <core:fromType>PROCESS</core:fromType>
            <core:toId>TillSales</core:toId>
            <core:toType>QUEUE</core:toType>
            <core:providerId>LocalJDBC</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>2</core:connectionId>
            <core:fromId>TillSales</core:fromId>
            <core:fromType>QUEUE</core:fromType>
            <core:toId>TillUp</core:toId>
            <core:toType>PROCESS</core:toType>
            <core:providerId>LocalJDBC</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>3</core:connectionId>
            <core:fromId>TillUp</core:fromId>
            <core:fromType>PROCESS</core:fromType>
            <core:toId>StoreSales</core:toId>
            <core:toType>QUEUE</core:toType>
            <core:providerId>HttpBackOffice</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>4</core:connectionId>
            <core:fromId>StoreSales</core:fromId>
            <core:fromType>QUEUE</core:fromType>
            <core:toId>StoreUp</core:toId>
            <core:toType>PROCESS</core:toType>
            <core:providerId>LocalJDBC</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>5</core:connectionId>
            <core:fromId>StoreUp</core:fromId>
            <core:fromType>PROCESS</core:fromType>
            <core:toId>EstateSales</core:toId>
            <core:toType>QUEUE</core:toType>
            <core:providerId>HttpEstateManager</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>6</core:connectionId>
            <core:fromId>EstateSales</core:fromId>
            <core:fromType>QUEUE</core:fromType>
            <core:toId>Ledger</core:toId>
            <core:toInputId>Sales</core:toInputId>
            <core:toType>PROCESS</core:toType>
            <core:providerId>LocalJDBC</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>7</core:connectionId>
            <core:fromId>Ledger</core:fromId>
            <core:fromOutputId>Receipts</core:fromOutputId>
            <core:fromType>PROCESS</core:fromType>
            <core:toId>ReceiptMailer</core:toId>
            <core:toType>SERVICE</core:toType>
            <core:providerId>MailerRest</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>8</core:connectionId>
            <core:fromId>Pricing</core:fromId>
            <core:fromOutputId>Prices</core:fromOutputId>
            <core:fromType>PROCESS</core:fromType>
            <core:toId>StorePrices</core:toId>
            <core:toType>QUEUE</core:toType>
            <core:providerId>LocalJDBC</core:providerId>
        </core:processConnection>
        <core:processConnection>
            <core:connectionId>9</core:connectionId>
            <core:fromId>StorePrices</core:fromId>
            <core:fromType>QUEUE</core:fromType>
            <core:toId>Till</core:toId>
            <core:toInputId>Prices</core:toInputId>
            <core:toType>PROCESS</core:toType>
            <core:providerId>HttpEstateManager</core:providerId>
        </core:processConnection>
    </core:connections>
    <core:connectionProviders>
        <core:queueConnectionProvider>
            <core:connectionProviderId>LocalJDBC</core:connectionProviderId>
            <core:name>Local database</core:name>
            <core:connectionFactoryClassName>com.example.JDBCMessageServiceConnectionFactory</core:connectionFactoryClassName>
        </core:queueConnectionProvider>
        <core:queueConnectionProvider>
            <core:endpointReference xsi:type="core:HttpQueueProviderEndpointReference" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:url>${Server.BackOffice.URL.Base}/messages</core:url>
            </core:endpointReference>
            <core:connectionProviderId>HttpBackOffice</core:connectionProviderId>
            <core:name>Back office over HTTP</core:name>
            <core:connectionFactoryClassName>com.enactor.messageService.HTTP.HTTPMessageServiceConnectionFactory</core:connectionFactoryClassName>
        </core:queueConnectionProvider>
        <core:queueConnectionProvider>
            <core:endpointReference xsi:type="core:HttpQueueProviderEndpointReference" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:url>${Server.EstateManager.URL.Base}/messages</core:url>
            </core:endpointReference>
            <core:connectionProviderId>HttpEstateManager</core:connectionProviderId>
            <core:name>Estate manager over HTTP</core:name>
            <core:connectionFactoryClassName>com.enactor.messageService.HTTP.HTTPMessageServiceConnectionFactory</core:connectionFactoryClassName>
        </core:queueConnectionProvider>
        <core:restServiceConnection>
            <core:endpointReference xsi:type="core:restEndpoint" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
                <core:url>${Mailer.URL.Base}/receipts</core:url>
                <core:httpMethod>POST</core:httpMethod>
                <core:payloadFormat>JSON_CLASS</core:payloadFormat>
            </core:endpointReference>
            <core:connectionProviderId>MailerRest</core:connectionProviderId>
        </core:restServiceConnection>
    </core:connectionProviders>
</core:processConnections>
