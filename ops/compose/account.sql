CREATE USER searchsync IDENTIFIED BY 'sample-shop';
GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO searchsync;
GRANT SELECT ON shop.* TO searchsync;
GRANT ALL ON searchsync.* TO searchsync;
